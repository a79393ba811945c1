// Streams, each a thread that works through a queue, and what can be put in them.
#include <thread>
#include <utility>

#include "fake_gpu/machine.hpp"

using fake_gpu::api_call;
using fake_gpu::setting;

struct CUfunc_st {
  std::string name;
};

struct CUevent_st {
  std::atomic<int> outstanding = 0;
};

/// A kernel, or a host function if there is no `function`.
struct CUgraphNode_st {
  CUfunction function = nullptr;
  unsigned blocks = 0;
  std::int64_t nanoseconds = 0;
  std::function<void()> host;
};

struct CUgraph_st {
  std::deque<CUgraphNode_st> nodes;
};

struct CUstream_st {
  std::uint32_t id = 0;
  CUgraph capture = nullptr;
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<std::function<void()>> queue;  ///< The front is running.
};

namespace {

constexpr std::size_t queue_depth = 1024;
std::atomic<CUresult> sticky_error = CUDA_SUCCESS;

struct Streams {
  std::mutex mutex;
  std::vector<CUstream> all;
};

Streams& streams() {
  static auto* instance = new Streams;
  return *instance;
}

void work(CUstream stream) {
  std::unique_lock lock(stream->mutex);
  for (;;) {
    stream->changed.wait(lock, [&] { return !stream->queue.empty(); });
    const auto& operation = stream->queue.front();
    lock.unlock();
    if (sticky_error == CUDA_SUCCESS) operation();
    lock.lock();
    stream->queue.pop_front();
    if (stream->queue.empty() || stream->queue.size() == queue_depth - 1) stream->changed.notify_all();
  }
}

CUstream make_stream() {
  const std::lock_guard lock(streams().mutex);
  auto* stream = streams().all.emplace_back(new CUstream_st);
  stream->id = static_cast<std::uint32_t>(streams().all.size());
  std::thread(work, stream).detach();
  return stream;
}

CUstream resolve(CUstream stream) {
  static CUstream legacy = make_stream();
  return stream == nullptr || stream == CU_STREAM_LEGACY ? legacy : stream;
}

CUresult wait_until_shorter(CUstream stream, std::size_t length) {
  std::unique_lock lock(stream->mutex);
  stream->changed.wait(lock, [&] { return stream->queue.size() < length; });
  return sticky_error;
}

CUresult wait_for_all() {
  std::unique_lock lock(streams().mutex);
  const std::vector<CUstream> all = streams().all;
  lock.unlock();
  for (CUstream stream : all) wait_until_shorter(stream, 1);
  return sticky_error;
}

CUresult enqueue(CUstream stream, std::function<void()> operation) {
  const std::lock_guard context(fake_gpu::context_lock());
  if (wait_until_shorter(stream, queue_depth) != CUDA_SUCCESS) return sticky_error;
  const std::lock_guard lock(stream->mutex);
  stream->queue.push_back(std::move(operation));
  stream->changed.notify_all();
  return CUDA_SUCCESS;
}

void run_kernel(std::chrono::nanoseconds duration, const fake_gpu::Outcome& outcome) {
  static const std::chrono::milliseconds reset(setting("FAKE_GPU_RESET_MS"));
  static const bool stuck = setting("FAKE_GPU_STUCK") != 0;
  if (stuck && duration >= std::chrono::milliseconds(100))
    std::this_thread::sleep_for(std::chrono::minutes(1));
  if (reset.count() != 0 && duration > reset) {
    std::this_thread::sleep_for(reset);
    sticky_error = static_cast<CUresult>(setting("FAKE_GPU_RESET_STATUS", CUDA_ERROR_LAUNCH_TIMEOUT));
    return;
  }
  std::this_thread::sleep_for(duration);
  *outcome = duration.count();
}

CUresult submit(CUstream stream, const CUgraphNode_st& node, std::uint32_t correlation) {
  if (stream->capture != nullptr) {
    stream->capture->nodes.push_back(node);
    return CUDA_SUCCESS;
  }
  if (node.function == nullptr || sticky_error != CUDA_SUCCESS) return enqueue(stream, node.host);
  const auto outcome =
      fake_gpu::record_kernel(node.function->name.c_str(), node.blocks, stream->id, correlation);
  return enqueue(stream, [outcome, duration = std::chrono::nanoseconds(node.nanoseconds)] {
    run_kernel(duration, outcome);
  });
}

template <typename Result, typename Value>
CUresult give(Result* result, Value value) {
  *result = value;
  return CUDA_SUCCESS;
}

}  // namespace

std::mutex& fake_gpu::context_lock() {
  static auto* lock = new std::mutex;
  return *lock;
}

CUresult cuModuleLoadData(CUmodule* module, const void*) { return give(module, nullptr); }
CUresult cuModuleGetFunction(CUfunction* function, CUmodule, const char* name) {
  return give(function, new CUfunc_st{name});
}
CUresult cuMemAlloc(CUdeviceptr* address, size_t) { return give(address, CUdeviceptr{1}); }
CUresult cuStreamCreate(CUstream* stream, unsigned) { return give(stream, make_stream()); }
CUresult cuEventCreate(CUevent* event, unsigned) { return give(event, new CUevent_st); }
CUresult cuEventDestroy(CUevent) { return CUDA_SUCCESS; }
CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode*) { return CUDA_SUCCESS; }
CUresult cuGraphExecGetFlags(CUgraphExec, cuuint64_t* flags) { return give(flags, cuuint64_t{0}); }

CUresult cuLaunchKernel(CUfunction function, unsigned blocks, unsigned, unsigned, unsigned threads, unsigned,
                        unsigned, unsigned, CUstream stream, void** arguments, void**) {
  const cuLaunchKernel_params parameters{.f = function, .hStream = stream};
  return api_call(
      CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, &parameters, function->name.c_str(), [&](std::uint32_t id) {
        if (threads > 1024) return CUDA_ERROR_INVALID_VALUE;
        return submit(resolve(stream), {function, blocks, *static_cast<std::int64_t*>(arguments[0])}, id);
      });
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* data) {
  return api_call(CUPTI_DRIVER_TRACE_CBID_cuLaunchHostFunc, nullptr, nullptr, [&](std::uint32_t id) {
    return submit(resolve(stream), {.host = [=] { function(data); }}, id);
  });
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  if (resolve(stream)->capture != nullptr) std::abort();  // It would become a node of the program's graph.
  ++event->outstanding;
  return enqueue(resolve(stream), [event] { --event->outstanding; });
}

CUresult cuEventQuery(CUevent event) {
  if (sticky_error != CUDA_SUCCESS) return sticky_error;
  return event->outstanding == 0 ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned) {
  return api_call(CUPTI_DRIVER_TRACE_CBID_cuStreamWaitEvent, nullptr, nullptr, [&](std::uint32_t) {
    return enqueue(resolve(stream), [event] {
      while (cuEventQuery(event) == CUDA_ERROR_NOT_READY)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    });
  });
}

CUresult cuStreamSynchronize(CUstream stream) {
  return api_call(CUPTI_DRIVER_TRACE_CBID_cuStreamSynchronize, nullptr, nullptr,
                  [&](std::uint32_t) { return wait_until_shorter(resolve(stream), 1); });
}

CUresult cuCtxSynchronize() {
  return api_call(CUPTI_DRIVER_TRACE_CBID_cuCtxSynchronize, nullptr, nullptr,
                  [](std::uint32_t) { return wait_for_all(); });
}

CUresult cuMemcpyDtoH(void*, CUdeviceptr, size_t) {
  return api_call(CUPTI_DRIVER_TRACE_CBID_cuMemcpyDtoH_v2, nullptr, nullptr, [](std::uint32_t) {
    const std::lock_guard context(fake_gpu::context_lock());
    return wait_until_shorter(resolve(nullptr), 1);
  });
}

CUresult cuMemFree(CUdeviceptr) {
  const std::lock_guard context(fake_gpu::context_lock());
  return wait_for_all();
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode) {
  return api_call(CUPTI_DRIVER_TRACE_CBID_cuStreamBeginCapture_v2, nullptr, nullptr,
                  [&](std::uint32_t) { return give(&stream->capture, new CUgraph_st); });
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  return give(graph, std::exchange(stream->capture, nullptr));
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
  return give(status, resolve(stream)->capture != nullptr ? CU_STREAM_CAPTURE_STATUS_ACTIVE
                                                          : CU_STREAM_CAPTURE_STATUS_NONE);
}

CUresult cuGraphInstantiate(CUgraphExec* executable, CUgraph graph, unsigned long long flags) {
  const cuGraphInstantiateWithFlags_params parameters{executable, graph, flags};
  return api_call(CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiateWithFlags, &parameters, nullptr,
                  [&](std::uint32_t) { return give(executable, reinterpret_cast<CUgraphExec>(graph)); });
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, size_t* count) {
  for (std::size_t i = 0; nodes != nullptr && i < *count; ++i) nodes[i] = &graph->nodes[i];
  return give(count, graph->nodes.size());
}

CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType* type) {
  return give(type, node->function != nullptr ? CU_GRAPH_NODE_TYPE_KERNEL : CU_GRAPH_NODE_TYPE_HOST);
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  const cuGraphLaunch_params parameters{executable, stream};
  return api_call(CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch, &parameters, nullptr, [&](std::uint32_t id) {
    for (const auto& node : reinterpret_cast<CUgraph>(executable)->nodes) submit(resolve(stream), node, id);
    return sticky_error.load();
  });
}
