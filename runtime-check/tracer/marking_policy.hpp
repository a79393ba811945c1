// Which launches get marks. An event costs about as much as the tracing of a launch, so not all can.
#pragma once

#include <cstdint>
#include <unordered_map>

namespace watchdog::check {

enum class Marking { none, after, both };

/// One for each launching thread.
class MarkingPolicy {
 public:
  /// Each kernel's first launches in a period are marked on both sides: slow kernels cannot be launched
  /// often.
  static constexpr std::uint32_t fully_marked = 64;
  /// After those, one launch in so many.
  static constexpr std::uint32_t stride = 32;

  /// `period` changes about once a second. `holds` counts the calls so far that can hold a stream back.
  Marking choose(const void* function, const void* stream, std::uint64_t period, std::uint64_t holds) {
    if (period != period_) {
      period_ = period;
      launches_.clear();
      streams_.clear();
    }
    const auto [state, is_new] = streams_.try_emplace(stream);
    const bool may_be_held = is_new || state->second.holds != holds;
    state->second.holds = holds;
    if (++launches_[function] <= fully_marked || may_be_held) return Marking::both;
    return ++state->second.launches % stride == 0 ? Marking::after : Marking::none;
  }

 private:
  struct Stream {
    std::uint64_t holds = 0;
    std::uint32_t launches = 0;
  };

  std::uint64_t period_ = 0;
  std::unordered_map<const void*, std::uint32_t> launches_;
  std::unordered_map<const void*, Stream> streams_;
};

}  // namespace watchdog::check
