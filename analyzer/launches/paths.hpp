// Explores every path that a status can take, into callees and out to callers.
//
// A node is a step together with a state. Paths that meet in one node are followed once, whichever launch
// they come from, and a callee is explored once for each state in which it is entered.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <deque>
#include <map>
#include <vector>

#include "launches/program.hpp"
#include "launches/status.hpp"

namespace watchdog::lint {

struct PathNode {
  Place place;
  PathState state;
  /// The call that the path is inside of. Without one, the function's end leads to all its callers.
  int context = none;
  /// Whether the step has been taken.
  bool is_after = false;
  PathEnd outcome = PathEnd::open;
  auto operator<=>(const PathNode&) const = default;
};

using NodeId = unsigned;

class Paths {
 public:
  /// A status is lost if it gets to a step of its first function that `is_too_far`.
  Paths(Program& program, const Settings& settings, llvm::function_ref<bool(Place)> is_too_far = {})
      : program_(program), settings_(settings), is_too_far_(is_too_far) {}

  /// Adds all paths from a node.
  NodeId explore(const PathNode& start);

  /// Adds all paths of the status of a launch or a wait.
  NodeId explore_after(Place origin);

  NodeId size() const { return static_cast<NodeId>(nodes_.size()); }
  const PathNode& node(NodeId id) const { return nodes_[id].node; }
  llvm::ArrayRef<NodeId> next(NodeId id) const { return nodes_[id].next; }

 private:
  struct Entry {
    PathNode node;
    llvm::SmallVector<NodeId, 2> next;
  };
  /// With the hash at hand, a lookup seldom has to touch a node.
  struct Key {
    unsigned hash = 0;
    NodeId id = 0;
    const PathNode* node = nullptr;
  };
  struct KeyInfo {
    // NOLINTBEGIN(readability-identifier-naming): LLVM's names.
    static Key getEmptyKey() { return {.id = ~0U}; }
    static Key getTombstoneKey() { return {.id = ~1U}; }
    static unsigned getHashValue(const Key& key) { return key.hash; }
    static bool isEqual(const Key& one, const Key& other) {
      return one.node && other.node ? one.hash == other.hash && *one.node == *other.node : one.id == other.id;
    }
    // NOLINTEND(readability-identifier-naming)
  };
  struct Context {
    std::vector<NodeId> calls;
    std::vector<NodeId> exits;
  };

  NodeId add(const PathNode& node);
  void link(NodeId from, const PathNode& to);
  void end(NodeId from, PathEnd outcome, const PathState& state);
  void expand(NodeId id);
  void leave_step(NodeId id, PathEnd outcome, const PathState& state);
  void call(NodeId id);
  void leave_function(NodeId id);
  void resume(NodeId call, NodeId exit);
  void return_to(NodeId from, PathNode call, FunctionId callee, const PathState& exit);

  Program& program_;
  const Settings& settings_;
  llvm::function_ref<bool(Place)> is_too_far_;
  std::deque<Entry> nodes_;
  llvm::DenseSet<Key, KeyInfo> ids_;
  NodeId expanded_ = 0;
  std::map<std::pair<FunctionId, PathState>, int> context_ids_;
  std::vector<Context> contexts_;
};

}  // namespace watchdog::lint
