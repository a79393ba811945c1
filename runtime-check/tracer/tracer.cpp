#include "tracer/tracer.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "tracer/guarded.hpp"
#include "tracer/marking_policy.hpp"

namespace watchdog::check {
namespace {

/// After so many waits the times are reported at once, so that a short program may end through _exit.
/// Later waits leave it to the next tick, which costs them nothing.
constexpr std::uint64_t waits_reported_at_once = 32;

/// Following a launch in the runtime as well as in the driver adds a third to the cost of tracing it. After
/// so many launches, the driver calls that fail inside a refused one stand in for it.
constexpr std::uint64_t launches_followed_in_runtime = 10'000;

struct ThreadState {
  MarkingPolicy policy;
  Launch launch;  ///< the one being made
  Marking marking = Marking::none;
  bool expects_record = false;
  bool only_flush_can_tell =
      false;  ///< Since its last wait the thread launched a graph or an unmarked kernel.
  LaunchId last_refused = 0;
  std::map<std::string, Refusals> unnoticed;
};

/// A thread's state must outlast its thread_local objects: static destructors make CUDA calls after those
/// are gone. A state that is made that late is never freed.
ThreadState& this_thread() {
  thread_local ThreadState* state = nullptr;
  struct Owner {
    ~Owner() { delete std::exchange(state, nullptr); }
  };
  if (state == nullptr) {
    state = new ThreadState;
    thread_local const Owner owner;
  }
  return *state;
}

/// Set while the tracer makes CUDA calls of its own.
thread_local bool inside_tracer = false;

std::vector<ApiCall> classify_domain(CUpti_CallbackDomain domain) {
  // A newer driver or runtime has calls that our headers do not, so the count comes with room to spare.
  std::vector<ApiCall> calls(std::size_t{2} * CUPTI_DRIVER_TRACE_CBID_SIZE);
  for (CUpti_CallbackId id = 1; id < calls.size(); ++id) {
    const char* name = nullptr;
    if (WATCHDOG_CUPTI(cuptiGetCallbackName)(domain, id, &name) == CUPTI_SUCCESS && name != nullptr) {
      calls[id] = classify_call(name);
    }
  }
  return calls;
}

CUptiResult switch_on(CUpti_ActivityAttribute attribute) {
  std::uint8_t on = 1;
  std::size_t size = sizeof on;
  return WATCHDOG_CUPTI(cuptiActivitySetAttribute)(attribute, &size, &on);
}

bool launches_from_device(const CUpti_ModuleResourceData& module) {
  constexpr std::string_view symbol = "cudaCDP2LaunchDevice";
  const char* end = module.pCubin + module.cubinSize;
  return std::search(module.pCubin, end, std::boyer_moore_horspool_searcher(symbol.begin(), symbol.end())) !=
         end;
}

}  // namespace

Tracer::Tracer(Outbox& outbox)
    : outbox_(outbox),
      records_(outbox),
      monitor_(outbox, records_, marks_),
      driver_calls_(classify_domain(CUPTI_CB_DOMAIN_DRIVER_API)),
      runtime_calls_(classify_domain(CUPTI_CB_DOMAIN_RUNTIME_API)) {}

void Tracer::start(Outbox& outbox) {
  const auto on_callback = [](void*, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
    if (std::exchange(inside_tracer, true)) return;
    guarded([&] { instance_->on_callback(domain, id, data); });
    inside_tracer = false;
  };
  const auto lend = [](std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
    guarded([&] { *buffer = instance_->records_.lend(); });
    *size = KernelRecords::buffer_size;
    *most_records = 0;
  };
  const auto take_back = [](CUcontext, std::uint32_t, std::uint8_t* buffer, std::size_t,
                            std::size_t valid_size) {
    guarded([&] { instance_->records_.take_back(buffer, valid_size); });
  };

  // Subscribing comes first: it is the one call that fails if another tool has CUPTI.
  CUpti_SubscriberHandle subscriber = nullptr;
  require(WATCHDOG_CUPTI(cuptiSubscribe)(&subscriber, on_callback, nullptr), "cuptiSubscribe");
  require(switch_on(CUPTI_ACTIVITY_ATTR_ZEROED_OUT_ACTIVITY_BUFFER), "cuptiActivitySetAttribute");
  // Only for speed, so it does no harm that confidential computing refuses it.
  switch_on(CUPTI_ACTIVITY_ATTR_MEM_ALLOCATION_TYPE_HOST_PINNED);
  require(WATCHDOG_CUPTI(cuptiActivityRegisterCallbacks)(lend, take_back), "cuptiActivityRegisterCallbacks");
  require(WATCHDOG_CUPTI(cuptiActivityEnable)(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL), "cuptiActivityEnable");

  instance_ = new Tracer(outbox);
  instance_->subscriber_ = subscriber;
  guarded([] { instance_->enable_callbacks(); });
  // Windows ends the other threads before it runs a library's exit handlers, so there every wait reports.
  if (platform::is_windows) return;
  static const int process = platform::process_id();
  std::atexit([] {
    if (platform::process_id() != process) return;  // A forked child has neither our threads nor CUDA.
    inside_tracer = true;
    guarded([] { instance_->monitor_.finish(); });
    inside_tracer = false;
  });
}

void Tracer::enable_callbacks() {
  // Error queries follow most launches, so they are watched only once a launch has been refused.
  follow(
      [](Role role) {
        return role != Role::none && role != Role::error_query && role != Role::kernel_lookup;
      },
      true);
  enable_callback(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING, true);
  enable_callback(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_MODULE_LOADED, true);
  enable_callback(CUPTI_CB_DOMAIN_STATE, CUPTI_CBID_STATE_FATAL_ERROR, true);
}

void Tracer::follow(bool (*selects)(Role), bool on) {
  const auto follow_domain = [&](CUpti_CallbackDomain domain, const std::vector<ApiCall>& calls) {
    for (CUpti_CallbackId id = 0; id < calls.size(); ++id) {
      if (selects(calls[id].role)) enable_callback(domain, id, on);
    }
  };
  follow_domain(CUPTI_CB_DOMAIN_DRIVER_API, driver_calls_);
  follow_domain(CUPTI_CB_DOMAIN_RUNTIME_API, runtime_calls_);
}

void Tracer::enable_callback(CUpti_CallbackDomain domain, CUpti_CallbackId id, bool on) {
  require(WATCHDOG_CUPTI(cuptiEnableCallback)(on ? 1 : 0, subscriber_, domain, id), "cuptiEnableCallback");
}

void Tracer::on_callback(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  if (domain == CUPTI_CB_DOMAIN_RESOURCE)
    return on_resource(id, *static_cast<const CUpti_ResourceData*>(data));
  if (domain == CUPTI_CB_DOMAIN_STATE) return outbox_.add({.gaps = {"CUPTI stopped after a fatal error"}});
  const ApiCall& call = (domain == CUPTI_CB_DOMAIN_DRIVER_API ? driver_calls_ : runtime_calls_).at(id);
  const auto& call_data = *static_cast<const CUpti_CallbackData*>(data);
  if (call_data.callbackSite == CUPTI_API_ENTER) {
    before_call(call, call_data);
  } else {
    after_call(call, call_data);
  }
}

void Tracer::on_resource(CUpti_CallbackId id, const CUpti_ResourceData& resource) {
  if (id == CUPTI_CBID_RESOURCE_MODULE_LOADED) {
    if (launches_from_device(*static_cast<const CUpti_ModuleResourceData*>(resource.resourceDescriptor))) {
      outbox_.add({.gaps = {"the program uses dynamic parallelism, and CUPTI does not time child kernels"}});
    }
    return;
  }
  marks_.forget_context(resource.context);
  ++holds_;
  const std::lock_guard lock(mutex_);
  contexts_.erase(resource.context);
}

void Tracer::before_call(const ApiCall& call, const CUpti_CallbackData& data) {
  switch (call.role) {
    case Role::launch:
    case Role::launch_ex:
    case Role::cooperative_launch:
    case Role::graph_launch:
      return before_launch(call, data);
    case Role::capture_start:
      ever_captured_ = true;
      return;
    case Role::blocking_copy:
    case Role::download:
      // The copy would wait with a lock that a flush needs. The same wait, made first, leaves flushes free.
      if (!this_thread().only_flush_can_tell) return;
      if (const auto stream = stream_awaited_by_copy(call, data); stream && !is_capturing(*stream)) {
        WATCHDOG_DRIVER(cuStreamSynchronize)(*stream);
        this_thread().only_flush_can_tell = false;
      }
      return;
    default:
      return;
  }
}

void Tracer::after_call(const ApiCall& call, const CUpti_CallbackData& data) {
  if (call.role == Role::error_query) {
    if (auto& unnoticed = this_thread().unnoticed; !unnoticed.empty()) {
      outbox_.add({.refusals = std::exchange(unnoticed, {})});
      monitor_.catch_up();
    }
    return;
  }
  // The runtime's error codes have the driver's values.
  const CUresult status = *static_cast<const CUresult*>(data.functionReturnValue);
  const bool faulted = status != CUDA_SUCCESS && monitor_.note_fault(status);
  switch (call.role) {
    case Role::launch:
    case Role::launch_ex:
    case Role::cooperative_launch:
    case Role::graph_launch:
      after_launch(status == CUDA_SUCCESS);
      [[fallthrough]];
    case Role::runtime_launch:
      if (status != CUDA_SUCCESS && !faulted) note_refusal(call, data, status);
      return;
    case Role::kernel_lookup:
      if (status != CUDA_SUCCESS && status != CUDA_ERROR_NOT_FOUND && !faulted)
        note_refusal(call, data, status);
      return;
    case Role::graph_instantiation:
      if (status == CUDA_SUCCESS) after_instantiation(data);
      return;
    case Role::hold:
    case Role::download:
      ++holds_;
      return;
    case Role::blocking_copy:
      ++holds_;
      [[fallthrough]];
    case Role::wait:
      return after_wait();
    default:
      return;
  }
}

void Tracer::before_launch(const ApiCall& call, const CUpti_CallbackData& data) {
  ThreadState& thread = this_thread();
  Launch& launch = thread.launch = read_launch(call, data);
  thread.marking = Marking::none;
  thread.expects_record = !is_capturing(launch.stream);
  if (!thread.expects_record) return;
  if (launch.graph) {
    const std::lock_guard lock(mutex_);
    const GraphTraits traits = graphs_[launch.function];
    launch.may_wait = traits.may_wait;
    thread.expects_record = traits.has_kernels;
    thread.marking = Marking::both;
  } else {
    thread.marking = thread.policy.choose(launch.function, launch.stream, monitor_.period(), holds_);
  }
  if (launch.graph || thread.marking != Marking::both) thread.only_flush_can_tell = true;
  if (thread.marking != Marking::both) return;
  note_context(launch.context);
  outbox_.owe();
  marks_.mark_before(launch);
}

void Tracer::after_launch(bool accepted) {
  const ThreadState& thread = this_thread();
  if (accepted && thread.expects_record && monitor_.expect_record() == launches_followed_in_runtime) {
    follow([](Role role) { return role == Role::kernel_lookup; }, true);
    follow([](Role role) { return role == Role::runtime_launch; }, false);
  }
  if (thread.marking != Marking::none) marks_.mark_after(thread.launch);
  if (thread.launch.graph || !accepted) ++holds_;  // So the next launch gets a mark of its own.
}

void Tracer::after_instantiation(const CUpti_CallbackData& data) {
  // Every form of the call begins with these two parameters.
  const auto& parameters = *static_cast<const cuGraphInstantiateWithFlags_params*>(data.functionParams);
  cuuint64_t flags = 0;
  require(WATCHDOG_DRIVER(cuGraphExecGetFlags)(*parameters.phGraphExec, &flags), "cuGraphExecGetFlags");
  if ((flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH) != 0) {
    outbox_.add({.gaps = {"the program has a graph for launch from the device, and those are not timed"}});
  }
  const GraphTraits traits = inspect_graph(parameters.hGraph);
  const std::lock_guard lock(mutex_);
  graphs_[*parameters.phGraphExec] = traits;
}

void Tracer::after_wait() {
  const bool at_once = platform::is_windows || waits_ < waits_reported_at_once;
  if (!at_once || !outbox_.owing()) return;
  ++waits_;
  monitor_.catch_up();
}

void Tracer::note_refusal(const ApiCall& call, const CUpti_CallbackData& data, CUresult status) {
  ThreadState& thread = this_thread();
  // A runtime launch has the id of the driver launch inside it.
  if (std::exchange(thread.last_refused, data.correlationId) == data.correlationId) return;
  const std::string name = refused_name(call, data);
  outbox_.add({.refusals = {{name, {.status = status, .count = 1}}}});
  ++thread.unnoticed[name].noticed;
  std::call_once(watch_error_queries_,
                 [&] { follow([](Role role) { return role == Role::error_query; }, true); });
}

void Tracer::note_context(CUcontext context) {
  std::unique_lock lock(mutex_);
  if (!contexts_.insert(context).second) return;
  lock.unlock();
  CUdevice device = 0;
  if (WATCHDOG_DRIVER(cuCtxGetDevice)(&device) == CUDA_SUCCESS) outbox_.add({.gpus = {describe_gpu(device)}});
}

bool Tracer::is_capturing(CUstream stream) const {
  if (!ever_captured_) return false;
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  const CUresult result = WATCHDOG_DRIVER(cuStreamIsCapturing)(stream, &status);
  return result == CUDA_ERROR_STREAM_CAPTURE_IMPLICIT || status != CU_STREAM_CAPTURE_STATUS_NONE;
}

}  // namespace watchdog::check
