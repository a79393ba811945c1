#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "launches/paths.hpp"

namespace watchdog::lint {

/// How bad the end of a path is. A launch gets the worst that any of its paths reaches.
enum class Grade : std::uint8_t {
  aborted,
  /// No path reaches a use or a loss.
  endless,
  endless_after_lesser_check,
  used,
  late,
  /// Lost only if a loop does not run at all. Any other loss says more about the code.
  lost_past_loop,
  sync_only,
  debug_only,
  unchecked,
};

/// A point on a path that a person needs in order to follow it.
struct Event {
  enum class Kind : std::uint8_t {
    branches,
    skips_loop,
    calls,
    returns_to,
    reads,
    checks_wait,
    checks_in_debug
  };
  Kind kind{};
  Place place;
};

/// The shortest of the worst paths from a node.
struct Trail {
  Grade grade = Grade::aborted;
  /// The first few only.
  std::vector<Event> events;
  PathNode end;

  bool is_finding() const { return is_loss(end.outcome); }
};

class Trails {
 public:
  Trails(const Program& program, const Paths& paths);

  Trail from(NodeId start) const;

 private:
  struct Label {
    std::optional<Grade> grade;
    unsigned distance = 0;
    NodeId toward = 0;
    NodeId end = 0;
    /// The first node on the way, this one included, that has an event; otherwise the end.
    NodeId next_event = 0;
    /// The three nodes above are worked out only for the ways that are asked for.
    bool is_followed = false;
  };
  NodeId choose_way(NodeId id) const;
  void follow(NodeId start) const;
  std::optional<Event> event_at(NodeId id) const;

  const Program& program_;
  const Paths& paths_;
  mutable std::vector<Label> labels_;
};

}  // namespace watchdog::lint
