// The tracer's two threads: one flushes CUPTI, and may block in that; the other watches and reports.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "tracer/hang_detector.hpp"
#include "tracer/kernel_records.hpp"
#include "tracer/outbox.hpp"
#include "tracer/stream_marks.hpp"

namespace watchdog::check {

class Monitor {
 public:
  Monitor(Outbox& outbox, KernelRecords& records, StreamMarks& marks);

  /// Counts an accepted launch, for which CUPTI owes a record. Returns the count.
  std::uint64_t expect_record() { return launches_.fetch_add(1, std::memory_order_relaxed) + 1; }
  /// If `status` is an error that ends a context, reports it with the kernel that was running and returns
  /// true.
  bool note_fault(CUresult status);
  /// Changes about once a second.
  std::uint64_t period() const { return period_.load(std::memory_order_relaxed); }

  /// Reports what has ended by now. Gives up after a moment if the flush is blocked.
  void catch_up();
  /// Drains, stops the threads and gives the final account.
  void finish();

 private:
  struct Outlook {
    std::optional<LaunchId> oldest;
    std::optional<LaunchId> newest;
    bool running = false;
  };

  /// Waits for the kernels launched so far, so that a program that does not wait is measured too.
  void drain();
  /// Whether every launch so far has been timed.
  bool settled() const;
  void flush_loop();
  void watch_loop();
  void flush(std::uint32_t flags);
  Outlook observe(CUresult known_fault = CUDA_SUCCESS);

  Outbox& outbox_;
  KernelRecords& records_;
  StreamMarks& marks_;
  alignas(64) std::atomic<std::uint64_t> launches_ = 0;
  std::atomic<std::uint64_t> period_ = 0;
  alignas(64) std::atomic<CUresult> fault_ = CUDA_SUCCESS;
  std::atomic<double> flushed_ms_ = 0;  ///< when the last completed flush began

  std::mutex observe_mutex_;
  HangDetector detector_;
  std::optional<RunningKernel> running_;

  std::mutex mutex_;
  std::condition_variable changed_;
  bool flush_wanted_ = false;
  bool stopped_ = false;
  std::thread flusher_;
  std::thread watcher_;
};

}  // namespace watchdog::check
