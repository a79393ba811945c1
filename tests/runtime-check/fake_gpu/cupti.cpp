#include <array>
#include <cstring>
#include <map>

#include "fake_gpu/machine.hpp"

using watchdog::check::incomplete_record;
using watchdog::check::KernelRecord;

namespace fake_gpu {
namespace {

struct Buffer {
  KernelRecord* records = nullptr;
  std::size_t size = 0;
  std::vector<Outcome> outcomes;
  std::size_t completed = 0;
};

struct Cupti {
  CUpti_CallbackFunc callback = nullptr;
  std::array<std::atomic<bool>, CUPTI_DRIVER_TRACE_CBID_SIZE> enabled{};
  std::atomic<std::uint32_t> correlation = 0;
  std::mutex mutex;
  CUpti_BuffersCallbackRequestFunc request = nullptr;
  CUpti_BuffersCallbackCompleteFunc complete = nullptr;
  std::deque<Buffer> buffers;
  long kernels = 0;
  std::atomic<std::size_t> dropped = 0;
};

Cupti& cupti() {
  static auto* instance = new Cupti;
  return *instance;
}

const char* call_name(CUpti_CallbackId id) {
#define CALL(name)                        \
  {                                       \
    CUPTI_DRIVER_TRACE_CBID_##name, #name \
  }
  static const auto* names =
      new std::map<CUpti_CallbackId, const char*>{CALL(cuLaunchKernel),   CALL(cuLaunchHostFunc),
                                                  CALL(cuGraphLaunch),    CALL(cuGraphInstantiateWithFlags),
                                                  CALL(cuCtxSynchronize), CALL(cuStreamSynchronize),
                                                  CALL(cuMemcpyDtoH_v2),  CALL(cuStreamBeginCapture_v2),
                                                  CALL(cuGetErrorName),   CALL(cuStreamWaitEvent)};
#undef CALL
  return names->contains(id) ? names->at(id) : nullptr;
}

/// Returns whether all the buffer's records are complete.
bool complete_records(Buffer& buffer) {
  static const long percent = setting("FAKE_CUPTI_PERCENT", 100);
  for (; buffer.completed < buffer.outcomes.size(); ++buffer.completed) {
    const std::int64_t nanoseconds = *buffer.outcomes[buffer.completed];
    if (nanoseconds < 0) return false;
    KernelRecord& record = buffer.records[buffer.completed];
    if (static const long untimed = setting("FAKE_CUPTI_UNTIMED"); record.gridId != untimed) {
      record.start = 1;
      record.end = record.start + static_cast<std::uint64_t>(nanoseconds * percent / 100);
    }
    record.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL;
  }
  return true;
}

}  // namespace

CUresult api_call(CUpti_CallbackId id, const void* parameters, const char* kernel,
                  const std::function<CUresult(std::uint32_t)>& body) {
  CUresult result = CUDA_SUCCESS;
  CUpti_CallbackData data{.callbackSite = CUPTI_API_ENTER,
                          .functionName = call_name(id),
                          .functionParams = parameters,
                          .functionReturnValue = &result,
                          .symbolName = kernel,
                          .correlationId = ++cupti().correlation};
  cuCtxGetCurrent(&data.context);
  const bool enabled = cupti().enabled.at(id);
  if (enabled) cupti().callback(nullptr, CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
  result = body(data.correlationId);
  data.callbackSite = CUPTI_API_EXIT;
  if (enabled) cupti().callback(nullptr, CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
  return result;
}

Outcome record_kernel(const char* name, unsigned blocks, std::uint32_t stream, std::uint32_t correlation) {
  auto outcome = std::make_shared<Outcome::element_type>(-1);
  Cupti& state = cupti();
  const std::lock_guard lock(state.mutex);
  if (state.request == nullptr) return outcome;
  if (static const long drop = setting("FAKE_CUPTI_DROP"); ++state.kernels == drop) {
    ++state.dropped;
    return outcome;
  }
  if (state.buffers.empty() ||
      state.buffers.back().outcomes.size() == state.buffers.back().size / sizeof(KernelRecord)) {
    Buffer& buffer = state.buffers.emplace_back();
    std::size_t most_records = 0;
    state.request(reinterpret_cast<std::uint8_t**>(&buffer.records), &buffer.size, &most_records);
  }
  Buffer& buffer = state.buffers.back();
  KernelRecord& record = buffer.records[buffer.outcomes.size()];
  buffer.outcomes.push_back(outcome);
  const std::uint32_t kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL | incomplete_record;
  std::memcpy(&record.kind, &kind, sizeof kind);
  record.streamId = stream;
  record.gridX = static_cast<std::int32_t>(blocks);
  record.gridY = record.gridZ = 1;
  record.correlationId = correlation;
  record.gridId = state.kernels;
  record.name = name;
  return outcome;
}

}  // namespace fake_gpu

using fake_gpu::cupti;

CUptiResult cuptiGetVersion(uint32_t* version) {
  *version = static_cast<uint32_t>(fake_gpu::setting("FAKE_CUPTI_VERSION", CUPTI_API_VERSION));
  return CUPTI_SUCCESS;
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle*, CUpti_CallbackFunc callback, void*) {
  if (cupti().callback != nullptr || fake_gpu::setting("FAKE_CUPTI_TAKEN") != 0) {
    return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  }
  cupti().callback = callback;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, uint32_t id, const char** name) {
  *name = domain == CUPTI_CB_DOMAIN_DRIVER_API ? fake_gpu::call_name(id) : nullptr;
  return *name != nullptr ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_PARAMETER;
}

CUptiResult cuptiEnableCallback(uint32_t enable, CUpti_SubscriberHandle, CUpti_CallbackDomain domain,
                                CUpti_CallbackId id) {
  if (domain == CUPTI_CB_DOMAIN_DRIVER_API) cupti().enabled.at(id) = enable != 0;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivitySetAttribute(CUpti_ActivityAttribute, size_t*, void*) { return CUPTI_SUCCESS; }
CUptiResult cuptiActivityEnable(CUpti_ActivityKind) { return CUPTI_SUCCESS; }

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                           CUpti_BuffersCallbackCompleteFunc complete) {
  const std::lock_guard lock(cupti().mutex);
  cupti().request = request;
  cupti().complete = complete;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(uint32_t flags) {
  std::vector<fake_gpu::Buffer> delivered;
  {
    const std::scoped_lock lock(fake_gpu::context_lock(), cupti().mutex);
    auto& buffers = cupti().buffers;
    while (!buffers.empty() &&
           (complete_records(buffers.front()) || flags == CUPTI_ACTIVITY_FLAG_FLUSH_FORCED)) {
      delivered.push_back(std::move(buffers.front()));
      buffers.pop_front();
    }
  }
  for (const auto& buffer : delivered) {
    const std::size_t count = buffer.outcomes.size();
    for (std::size_t i = 0; i < count; ++i) buffer.records[i].kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL;
    cupti().complete(nullptr, 0, reinterpret_cast<std::uint8_t*>(buffer.records), buffer.size,
                     count * sizeof(KernelRecord));
  }
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t* buffer, size_t size, CUpti_Activity** record) {
  uint8_t* next = *record == nullptr ? buffer : reinterpret_cast<uint8_t*>(*record) + sizeof(KernelRecord);
  if (next >= buffer + size) return CUPTI_ERROR_MAX_LIMIT_REACHED;
  *record = reinterpret_cast<CUpti_Activity*>(next);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext, uint32_t, size_t* dropped) {
  *dropped = cupti().dropped.exchange(0);
  return CUPTI_SUCCESS;
}
