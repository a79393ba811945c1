// Works out which kernel is running, and for how long it has at least been running.
//
// CUPTI gives a kernel's times only after it ends, so this is inferred from two sources:
//  - the launches whose records CUPTI has not completed. They are exact as of the last flush, but a flush
//    blocks for as long as the program sits in a blocking copy, a cudaFree or a full launch queue;
//  - events before and after some launches (stream_marks.hpp), which can always be queried.
//
// Only the oldest unfinished kernel is accused, as a younger one may be queued behind it or starved by it.
// Every time is a lower bound: a kill may come late, but time spent waiting never causes one.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "common/measurements.hpp"

namespace watchdog::check {

/// CUPTI's correlation id. It grows with each API call, and wraps. The kernels of a graph launch share one.
using LaunchId = std::uint32_t;

inline bool launched_before(LaunchId left, LaunchId right) {
  return static_cast<std::int32_t>(left - right) < 0;
}

struct PendingKernel {
  const void* record = nullptr;  ///< Tells apart the kernels of one launch.
  LaunchId launch = 0;
  std::uint64_t stream = 0;
  const char* name = "";
  Dimensions grid{};
  std::size_t position = 0;  ///< Orders the kernels of one launch, which CUPTI records in dependency order.
};

enum class Mark { none, ahead, passed };

struct LaunchMarks {
  Mark before = Mark::none;  ///< `none` means that nothing but kernels can hold the launch back.
  Mark after = Mark::none;
  bool graph = false;
  bool may_wait = false;  ///< Its kernels may be waiting even after `before` is passed.
};

using MarksByLaunch = std::unordered_map<LaunchId, LaunchMarks>;

class HangDetector {
 public:
  /// `pending` is in launch order. It is exact as of `flushed_ms`; the marks are as of `now_ms`.
  std::optional<RunningKernel> update(const std::vector<PendingKernel>& pending, const MarksByLaunch& marks,
                                      double flushed_ms, double now_ms);

 private:
  std::optional<PendingKernel> suspect_;
  double since_ms_ = 0;
};

}  // namespace watchdog::check
