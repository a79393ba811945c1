#include "tracer/monitor.hpp"

#include <algorithm>

#include "common/clock.hpp"
#include "tracer/cupti_library.hpp"
#include "tracer/guarded.hpp"

namespace watchdog::check {
namespace {

constexpr std::chrono::milliseconds tick{25};
constexpr std::chrono::milliseconds longest_catch_up{250};
constexpr double period_ms = 1000;
/// A shorter run is of no interest before it ends.
constexpr double report_running_from_ms = 20;
/// How long drain() waits while no kernel runs or ends. The stream may be held for good.
constexpr double drain_patience_ms = 10'000;

bool ends_context(CUresult status) {
  static constexpr CUresult fatal[] = {CUDA_ERROR_LAUNCH_TIMEOUT,
                                       CUDA_ERROR_LAUNCH_FAILED,
                                       CUDA_ERROR_UNKNOWN,
                                       CUDA_ERROR_ILLEGAL_ADDRESS,
                                       CUDA_ERROR_ASSERT,
                                       CUDA_ERROR_HARDWARE_STACK_ERROR,
                                       CUDA_ERROR_ILLEGAL_INSTRUCTION,
                                       CUDA_ERROR_MISALIGNED_ADDRESS,
                                       CUDA_ERROR_INVALID_ADDRESS_SPACE,
                                       CUDA_ERROR_INVALID_PC,
                                       CUDA_ERROR_ECC_UNCORRECTABLE};
  return std::ranges::find(fatal, status) != std::end(fatal);
}

/// For a fault that came too fast for its kernel to be seen running. A long list would say nothing.
std::optional<RunningKernel> candidates(const std::vector<PendingKernel>& pending) {
  constexpr std::size_t most_names = 4;
  RunningKernel kernel;
  for (const PendingKernel& each : pending) kernel.names.insert(each.name);
  if (pending.empty() || kernel.names.size() > most_names) return std::nullopt;
  kernel.grid = pending.front().grid;
  return kernel;
}

}  // namespace

Monitor::Monitor(Outbox& outbox, KernelRecords& records, StreamMarks& marks)
    : outbox_(outbox),
      records_(records),
      marks_(marks),
      flusher_([this] { guarded([this] { flush_loop(); }); }),
      watcher_([this] { guarded([this] { watch_loop(); }); }) {}

bool Monitor::note_fault(CUresult status) {
  if (!ends_context(status)) return false;
  if (fault_ != status) observe(status);
  return true;
}

bool Monitor::settled() const {
  return records_.all_returned() && records_.launches_recorded() >= launches_ && !marks_.graph_in_flight();
}

void Monitor::catch_up() {
  const double asked_ms = now_ms();
  std::unique_lock lock(mutex_);
  flush_wanted_ = true;
  changed_.notify_all();
  changed_.wait_for(lock, longest_catch_up, [&] { return stopped_ || flushed_ms_ >= asked_ms; });
  lock.unlock();
  observe();
}

void Monitor::drain() {
  catch_up();
  Outlook outlook = observe();
  const auto last = outlook.newest;
  double progress_ms = now_ms();
  const auto awaited = [&] {
    return (last && outlook.oldest && !launched_before(*last, *outlook.oldest)) || marks_.graph_in_flight();
  };
  while (awaited() && fault_ == CUDA_SUCCESS && now_ms() - progress_ms < drain_patience_ms) {
    std::this_thread::sleep_for(tick);
    const Outlook next = observe();
    if (next.running || next.oldest != outlook.oldest) progress_ms = now_ms();
    outlook = next;
  }
  if (awaited() && fault_ == CUDA_SUCCESS) {
    outbox_.add({.gaps = {"the program ended with work still queued"}});
  }
  catch_up();
}

void Monitor::finish() {
  drain();
  {
    const std::lock_guard lock(mutex_);
    stopped_ = true;
  }
  changed_.notify_all();
  flusher_.join();
  watcher_.join();
  flush(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  if (const std::uint64_t recorded = records_.launches_recorded(); recorded < launches_) {
    outbox_.add({.gaps = {"CUPTI gave records for only " + std::to_string(recorded) + " of " +
                          std::to_string(launches_) + " launches; does the program run a profiler itself?"}});
  }
  outbox_.publish([] { return true; });
  outbox_.sign_off();
}

void Monitor::flush_loop() {
  std::unique_lock lock(mutex_);
  while (!stopped_) {
    changed_.wait_for(lock, tick, [&] { return stopped_ || flush_wanted_; });
    flush_wanted_ = false;
    lock.unlock();
    flush(0);
    lock.lock();
    changed_.notify_all();
  }
}

void Monitor::watch_loop() {
  std::unique_lock lock(mutex_);
  while (!changed_.wait_for(lock, tick, [&] { return stopped_; })) {
    lock.unlock();
    period_.store(static_cast<std::uint64_t>(now_ms() / period_ms), std::memory_order_relaxed);
    observe();
    lock.lock();
  }
}

void Monitor::flush(std::uint32_t flags) {
  const double began_ms = now_ms();
  if (WATCHDOG_CUPTI(cuptiActivityFlushAll)(flags) == CUPTI_SUCCESS) flushed_ms_ = began_ms;
  std::size_t dropped = 0;
  WATCHDOG_CUPTI(cuptiActivityGetNumDroppedRecords)(nullptr, 0, &dropped);
  if (dropped != 0) outbox_.add({.gaps = {"CUPTI dropped kernel records"}});
}

Monitor::Outlook Monitor::observe(CUresult known_fault) {
  const std::lock_guard lock(observe_mutex_);
  // The order matters: each time must be no later than the evidence that goes with it.
  const double flushed_ms = flushed_ms_;
  const double polled_ms = now_ms();
  const StreamMarks::Progress progress = marks_.poll();
  const std::vector<PendingKernel> pending = records_.pending();
  marks_.forget_finished(progress, pending);

  // After a fault the pending kernels stay pending, but none of them runs.
  if (fault_ == CUDA_SUCCESS) running_ = detector_.update(pending, progress.marks, flushed_ms, polled_ms);
  const CUresult fault = known_fault != CUDA_SUCCESS ? known_fault : progress.error;
  if (ends_context(fault) && fault_.exchange(fault) != fault)
    outbox_.add({.fault = Fault{fault, running_ ? running_ : candidates(pending)}});
  if (fault_ == CUDA_SUCCESS && running_ && running_->at_least_ms >= report_running_from_ms) {
    outbox_.add({.running = running_});
  }
  outbox_.publish([this] { return settled(); });
  if (pending.empty()) return {};
  return {pending.front().launch, pending.back().launch, running_.has_value()};
}

}  // namespace watchdog::check
