// CUDA events that the tracer puts round launches, to see how far a stream has come without a CUPTI flush.
#pragma once

#include <mutex>
#include <unordered_map>
#include <vector>

#include "common/driver.hpp"
#include "tracer/hang_detector.hpp"

namespace watchdog::check {

struct Launch {
  LaunchId id = 0;
  CUcontext context = nullptr;
  CUstream stream = nullptr;
  const void* function = nullptr;  ///< or the graph
  bool graph = false;
  bool may_wait = false;  ///< a graph with nodes that wait for something other than kernels
};

class StreamMarks {
 public:
  /// Both are called on the launching thread, inside the launch call.
  void mark_before(const Launch& launch);
  void mark_after(const Launch& launch);

  struct Progress {
    MarksByLaunch marks;
    std::vector<LaunchId> spent;  ///< launches with no mark left to pass
    CUresult error = CUDA_SUCCESS;
  };
  /// Queries the events. It never blocks.
  Progress poll();
  /// Forgets the spent launches whose records are complete. `pending` must be newer than `progress`.
  void forget_finished(const Progress& progress, const std::vector<PendingKernel>& pending);
  /// Call it before a context, and with it its events, is destroyed.
  void forget_context(CUcontext context);

  /// Whether a graph may still run kernels. Those in conditional nodes have no record until they end.
  bool graph_in_flight() const;

 private:
  struct Entry {
    CUcontext context = nullptr;
    CUevent before = nullptr;
    CUevent after = nullptr;
    LaunchMarks marks;
    bool launch_returned = false;
  };

  CUevent record_event(const Launch& launch);
  Entry& entry_for(const Launch& launch);

  // Looked up early: the loader's lock must not be taken under ours.
  decltype(&cuEventQuery) query_event_ = WATCHDOG_DRIVER(cuEventQuery);
  decltype(&cuThreadExchangeStreamCaptureMode) exchange_capture_mode_ =
      WATCHDOG_DRIVER(cuThreadExchangeStreamCaptureMode);
  mutable std::mutex mutex_;
  std::unordered_map<LaunchId, Entry> entries_;
  std::unordered_map<CUcontext, std::vector<CUevent>> spare_events_;
};

}  // namespace watchdog::check
