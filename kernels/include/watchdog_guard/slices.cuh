// Runs a long range of independent work as several short launches, so that no launch meets a watchdog.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>

namespace watchdog_guard {

struct SliceOptions {
  double target_ms = 200;  ///< Slices are sized to stay under this.
  std::size_t unit = 1;    ///< Every slice but the last is a multiple of this, and the first is just this.
  cudaStream_t stream = nullptr;  ///< where the launches go
};

/// Sizes each slice from the times of the last two.
class SliceSizer {
 public:
  SliceSizer(double target_ms, std::size_t unit) : aim_ms_(0.8 * target_ms), unit_(unit), next_(unit) {}

  std::size_t next() const { return next_; }

  void record(std::size_t items, double ms) {
    // Small slices leave the GPU half empty and make items look dear. That errs on the safe side.
    const double ms_per_item = ms / static_cast<double>(items);
    const double fitting = aim_ms_ / std::max(std::max(ms_per_item, previous_ms_per_item_), 1e-12);
    previous_ms_per_item_ = ms_per_item;
    // Growth is capped, as later items may cost more than the few seen so far.
    const double wanted = std::min(fitting, 4.0 * static_cast<double>(items));
    next_ = std::max(unit_, static_cast<std::size_t>(wanted) / unit_ * unit_);
  }

 private:
  double aim_ms_;
  std::size_t unit_;
  std::size_t next_;
  double previous_ms_per_item_ = 0;
};

namespace detail {

class SliceTimer {
 public:
  SliceTimer() = default;
  SliceTimer(const SliceTimer&) = delete;
  SliceTimer& operator=(const SliceTimer&) = delete;
  ~SliceTimer() {
    if (start_ != nullptr) cudaEventDestroy(start_);
    if (stop_ != nullptr) cudaEventDestroy(stop_);
  }

  cudaError_t create() {
    const cudaError_t status = cudaEventCreate(&start_);
    return status != cudaSuccess ? status : cudaEventCreate(&stop_);
  }

  cudaError_t start(cudaStream_t stream) { return cudaEventRecord(start_, stream); }

  /// Waits for the stream's work since start().
  cudaError_t stop(cudaStream_t stream, float* ms) {
    cudaError_t status = cudaEventRecord(stop_, stream);
    if (status == cudaSuccess) status = cudaEventSynchronize(stop_);
    return status != cudaSuccess ? status : cudaEventElapsedTime(ms, start_, stop_);
  }

 private:
  cudaEvent_t start_ = nullptr;
  cudaEvent_t stop_ = nullptr;
};

}  // namespace detail

/// Calls `launch(first, count)` for consecutive slices that together cover [0, total). `launch` puts the
/// work for its slice in `options.stream`. Each slice is checked and waited for, which also keeps Windows
/// from batching several under one timeout. Returns the first error, and launches nothing after it.
template <typename Launch>
cudaError_t run_in_slices(std::size_t total, Launch&& launch, const SliceOptions& options = {}) {
  if (!(options.target_ms > 0) || options.unit == 0) return cudaErrorInvalidValue;
  detail::SliceTimer timer;
  SliceSizer sizer(options.target_ms, options.unit);
  cudaError_t status = timer.create();
  for (std::size_t first = 0; first < total && status == cudaSuccess;) {
    const std::size_t count = std::min(sizer.next(), total - first);
    status = timer.start(options.stream);
    if (status != cudaSuccess) break;
    launch(first, count);
    status = cudaGetLastError();
    float ms = 0;
    if (status == cudaSuccess) status = timer.stop(options.stream, &ms);
    sizer.record(count, ms);
    first += count;
  }
  return status;
}

}  // namespace watchdog_guard
