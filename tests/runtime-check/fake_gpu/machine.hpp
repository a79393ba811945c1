// A stand-in for the CUDA driver and CUPTI, in one library that is loaded under both their names.
//
// It behaves as driver 580 and CUPTI 13.0 were seen to on an H200:
//  - a record is written at the launch, flagged as incomplete, and completed in order by a later flush;
//  - a plain flush withholds a buffer with an incomplete record, and a forced one gives it up untimed;
//  - a blocking copy, a free and a launch into a full queue hold a lock that a flush needs;
//  - an event query never blocks, and reports a sticky error;
//  - a kernel that meets a sticky error never gets a time.
// A kernel "runs" for the nanoseconds in its first parameter, and is timed as exactly that.
//
// These variables set the scene:
//   FAKE_GPU_COUNT, FAKE_GPU_ARMED, FAKE_GPU_DRIVER    what the driver reports
//   FAKE_GPU_RESET_MS, FAKE_GPU_RESET_STATUS           a watchdog, and the error that it causes
//   FAKE_GPU_STUCK                                     a kernel of 100 ms or more never ends
//   FAKE_CUPTI_VERSION, FAKE_CUPTI_TAKEN               another release; another subscriber
//   FAKE_CUPTI_DROP, FAKE_CUPTI_UNTIMED                the number of a kernel that gets no record, or no time
//   FAKE_CUPTI_PERCENT                                 a clock that runs fast or slow
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "tracer/cupti_types.hpp"

namespace fake_gpu {

inline long setting(const char* name, long otherwise = 0) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::strtol(value, nullptr, 10) : otherwise;
}

/// Held by the calls that block a flush.
std::mutex& context_lock();

/// Runs `body` between CUPTI's callbacks for the call. It gets the call's correlation id.
CUresult api_call(CUpti_CallbackId id, const void* parameters, const char* kernel,
                  const std::function<CUresult(std::uint32_t)>& body);

/// Becomes the kernel's duration in nanoseconds when it ends.
using Outcome = std::shared_ptr<std::atomic<std::int64_t>>;
Outcome record_kernel(const char* name, unsigned blocks, std::uint32_t stream, std::uint32_t correlation);

}  // namespace fake_gpu
