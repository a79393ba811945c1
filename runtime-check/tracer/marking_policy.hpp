// Which launches get marks. An event costs several times the tracing of a launch, so not all can.
#pragma once

#include <cstdint>
#include <unordered_map>

namespace watchdog::check {

enum class Marking { none, after, both };

/// One for each launching thread. Slow kernels cannot be launched often, so the marks thin out as the
/// launches of one period add up.
class MarkingPolicy {
 public:
  /// `period` changes about once a second. `holds` counts the calls so far that can hold a stream back.
  Marking choose(const void* function, const void* stream, std::uint64_t period, std::uint64_t holds) {
    if (period != period_) {
      period_ = period;
      launches_.clear();
      streams_.clear();
    }
    Stream& state = streams_[stream];
    const bool may_be_held = state.launches++ == 0 || state.holds != holds;
    state.holds = holds;
    if (++launches_[function] <= fully_marked || may_be_held) return Marking::both;
    const bool marked =
        state.launches <= busy_stream ? state.launches % stride == 0 : state.launches % busy_stride == 0;
    return marked ? Marking::after : Marking::none;
  }

 private:
  static constexpr std::uint32_t fully_marked = 64;  ///< launches of each kernel
  static constexpr std::uint32_t stride = 16;
  static constexpr std::uint32_t busy_stream = 1024;
  static constexpr std::uint32_t busy_stride = 128;

  struct Stream {
    std::uint64_t holds = 0;
    std::uint32_t launches = 0;
  };

  /// A map that skips the lookup when asked for the same key again, as most launches do.
  template <typename Value>
  class Counters {
   public:
    Value& operator[](const void* key) {
      if (last_ == nullptr || key != last_key_) {
        last_key_ = key;
        last_ = &values_[key];
      }
      return *last_;
    }
    void clear() {
      values_.clear();
      last_ = nullptr;
    }

   private:
    const void* last_key_ = nullptr;
    Value* last_ = nullptr;
    std::unordered_map<const void*, Value> values_;
  };

  std::uint64_t period_ = 0;
  Counters<std::uint32_t> launches_;
  Counters<Stream> streams_;
};

}  // namespace watchdog::check
