// Bounds a spin or convergence loop on the device by time, and tells the host if the bound was hit.
#pragma once

#include <cuda_runtime.h>

#include "watchdog_guard/check.cuh"

namespace watchdog_guard {

/// Made by DeadlineMonitor::limit(). Pass it to the kernel by value.
struct TimeLimit {
  unsigned long long nanoseconds;
  unsigned* missed;
};

/// Starts counting where it is constructed, in each thread for itself. Threads that must leave a loop
/// together, because it has a barrier, agree with __syncthreads_or(deadline.expired()).
class Deadline {
 public:
  __device__ explicit Deadline(TimeLimit limit) : start_(now()), limit_(limit) {}

  /// Whether the time is up. If so, the host's DeadlineMonitor learns of it.
  __device__ bool expired() const {
    if (now() - start_ > limit_.nanoseconds) {
      *limit_.missed = 1;
      return true;
    }
    return false;
  }

 private:
  __device__ static unsigned long long now() {
    unsigned long long nanoseconds;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
    return nanoseconds;
  }

  unsigned long long start_;
  TimeLimit limit_;
};

/// The host's side. It ends the program, as WATCHDOG_GUARD_CHECK does, if it cannot get its word of memory.
class DeadlineMonitor {
 public:
  DeadlineMonitor() {
    WATCHDOG_GUARD_CHECK(cudaHostAlloc(reinterpret_cast<void**>(&missed_), sizeof *missed_,
                                       cudaHostAllocMapped | cudaHostAllocPortable));
    reset();
  }
  ~DeadlineMonitor() { cudaFreeHost(missed_); }
  DeadlineMonitor(const DeadlineMonitor&) = delete;
  DeadlineMonitor& operator=(const DeadlineMonitor&) = delete;

  TimeLimit limit(double ms) const {
    const double nanoseconds = ms * 1e6;
    return {nanoseconds > 0 ? static_cast<unsigned long long>(nanoseconds < 1e18 ? nanoseconds : 1e18) : 0,
            missed_};
  }

  /// Whether any thread ran out of time. Ask after waiting for the kernel.
  bool missed() const { return *static_cast<const volatile unsigned*>(missed_) != 0; }
  void reset() { *missed_ = 0; }

 private:
  unsigned* missed_ = nullptr;
};

}  // namespace watchdog_guard
