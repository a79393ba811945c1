#include "tracer/stream_marks.hpp"

#include <algorithm>
#include <utility>

namespace watchdog::check {

void StreamMarks::mark_before(const Launch& launch) {
  CUevent event = record_event(launch);
  const std::lock_guard lock(mutex_);
  Entry& entry = entry_for(launch);
  entry.before = event;
  entry.marks.before = event != nullptr ? Mark::ahead : Mark::none;
  entry.marks.may_wait = launch.may_wait || event == nullptr;
}

void StreamMarks::mark_after(const Launch& launch) {
  CUevent event = record_event(launch);
  const std::lock_guard lock(mutex_);
  Entry& entry = entry_for(launch);
  entry.after = event;
  entry.marks.after = event != nullptr ? Mark::ahead : Mark::none;
  entry.launch_returned = true;
}

StreamMarks::Progress StreamMarks::poll() {
  Progress progress;
  const std::lock_guard lock(mutex_);
  if (entries_.empty()) return progress;
  // In any other mode a query would break a stream capture that is under way in the process.
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  exchange_capture_mode_(&mode);
  const auto query = [&](CUcontext context, CUevent& event, Mark& mark) {
    if (event == nullptr) return;
    const CUresult status = query_event_(event);
    if (status == CUDA_SUCCESS) {
      mark = Mark::passed;
      spare_events_[context].push_back(std::exchange(event, nullptr));
    } else if (status != CUDA_ERROR_NOT_READY) {
      progress.error = status;
    }
  };
  for (auto& [id, entry] : entries_) {
    query(entry.context, entry.before, entry.marks.before);
    query(entry.context, entry.after, entry.marks.after);
    progress.marks[id] = entry.marks;
    if (entry.launch_returned && entry.before == nullptr && entry.after == nullptr)
      progress.spent.push_back(id);
  }
  exchange_capture_mode_(&mode);
  return progress;
}

void StreamMarks::forget_finished(const Progress& progress, const std::vector<PendingKernel>& pending) {
  const std::lock_guard lock(mutex_);
  for (const LaunchId id : progress.spent) {
    if (!std::ranges::binary_search(pending, id, launched_before, &PendingKernel::launch)) entries_.erase(id);
  }
}

void StreamMarks::forget_context(CUcontext context) {
  const std::lock_guard lock(mutex_);
  std::erase_if(entries_, [&](const auto& each) { return each.second.context == context; });
  spare_events_.erase(context);
}

bool StreamMarks::graph_in_flight() const {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(entries_, [](const auto& each) {
    return each.second.marks.graph && each.second.marks.after == Mark::ahead;
  });
}

CUevent StreamMarks::record_event(const Launch& launch) {
  CUevent event = nullptr;
  {
    const std::lock_guard lock(mutex_);
    if (auto& spare = spare_events_[launch.context]; !spare.empty()) {
      event = spare.back();
      spare.pop_back();
    }
  }
  // These calls can block on a full queue, so they are made without the lock.
  if (event == nullptr && WATCHDOG_DRIVER(cuEventCreate)(&event, CU_EVENT_DISABLE_TIMING) != CUDA_SUCCESS) {
    return nullptr;
  }
  if (WATCHDOG_DRIVER(cuEventRecord)(event, launch.stream) == CUDA_SUCCESS) return event;
  WATCHDOG_DRIVER(cuEventDestroy)(event);
  return nullptr;
}

StreamMarks::Entry& StreamMarks::entry_for(const Launch& launch) {
  Entry& entry = entries_[launch.id];
  entry.context = launch.context;
  entry.marks.graph = launch.graph;
  return entry;
}

}  // namespace watchdog::check
