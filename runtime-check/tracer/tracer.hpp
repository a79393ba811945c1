// Follows the program's CUDA calls through CUPTI's callbacks.
#pragma once

#include <atomic>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "tracer/api_calls.hpp"
#include "tracer/graph_traits.hpp"
#include "tracer/monitor.hpp"

namespace watchdog::check {

/// One for the process, never destroyed: CUPTI calls back until the very end.
class Tracer {
 public:
  /// Throws std::runtime_error, with nothing left running, if CUPTI cannot be had.
  static void start(Outbox& outbox);

 private:
  explicit Tracer(Outbox& outbox);

  void enable_callbacks();
  void follow(bool (*selects)(Role), bool on);
  void enable_callback(CUpti_CallbackDomain domain, CUpti_CallbackId id, bool on);
  void on_callback(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data);
  void on_resource(CUpti_CallbackId id, const CUpti_ResourceData& resource);
  void before_call(const ApiCall& call, const CUpti_CallbackData& data);
  void after_call(const ApiCall& call, const CUpti_CallbackData& data);
  void before_launch(const ApiCall& call, const CUpti_CallbackData& data);
  void after_launch(bool accepted);
  void after_instantiation(const CUpti_CallbackData& data);
  void after_wait();
  void note_refusal(const ApiCall& call, const CUpti_CallbackData& data, CUresult status);
  void note_context(CUcontext context);
  bool is_capturing(CUstream stream) const;

  static inline Tracer* instance_ = nullptr;

  Outbox& outbox_;
  KernelRecords records_;
  StreamMarks marks_;
  Monitor monitor_;
  CUpti_SubscriberHandle subscriber_ = nullptr;
  std::vector<ApiCall> driver_calls_;
  std::vector<ApiCall> runtime_calls_;
  std::once_flag watch_error_queries_;
  std::atomic<std::uint64_t> holds_ = 0;
  std::atomic<std::uint64_t> waits_ = 0;
  std::atomic<bool> ever_captured_ = false;

  std::mutex mutex_;
  std::unordered_map<const void*, GraphTraits> graphs_;
  std::set<CUcontext> contexts_;
};

}  // namespace watchdog::check
