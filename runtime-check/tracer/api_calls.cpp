#include "tracer/api_calls.hpp"

namespace watchdog::check {
namespace {

/// The first prefix that matches decides.
constexpr std::pair<std::string_view, Role> roles[] = {
    {"cuLaunchKernelEx", Role::launch_ex},
    {"cuLaunchKernel", Role::launch},
    {"cuLaunchCooperativeKernelMultiDevice", Role::hold},
    {"cuLaunchCooperativeKernel", Role::cooperative_launch},
    {"cuGraphLaunch", Role::graph_launch},
    {"cudaLaunchKernel", Role::runtime_launch},
    {"__cudaLaunchKernel", Role::runtime_launch},
    {"cudaLaunchCooperativeKernel", Role::runtime_launch},
    {"cuLibraryGetKernelCount", Role::none},
    {"cuLibraryGetKernel", Role::kernel_lookup},
    {"cuGraphInstantiate", Role::graph_instantiation},
    {"cuStreamBeginCapture", Role::capture_start},
    {"cuCtxSynchronize", Role::wait},
    {"cuStreamSynchronize", Role::wait},
    {"cuEventSynchronize", Role::wait},
    {"cuMemcpyDtoH_v2", Role::blocking_copy},
    {"cuMemcpyHtoD_v2", Role::blocking_copy},
    {"cuMemcpyDtoHAsync_v2", Role::download},
    {"cuMemcpy", Role::hold},
    {"cuMemset", Role::hold},
    {"cuMemPrefetch", Role::hold},
    {"cuMemDiscard", Role::hold},
    {"cuMemBatch", Role::hold},
    {"cuMemAllocAsync", Role::hold},
    {"cuMemAllocFromPoolAsync", Role::hold},
    {"cuLaunchHostFunc", Role::hold},
    {"cuStreamAddCallback", Role::hold},
    {"cuStreamWait", Role::hold},
    {"cuStreamBatchMemOp", Role::hold},
    {"cuCtxWaitEvent", Role::hold},
    {"cuGreenCtxWaitEvent", Role::hold},
    {"cuWaitExternalSemaphores", Role::hold},
    {"cuGraphicsMapResources", Role::hold},
    {"cudaGetLastError", Role::error_query},
    {"cudaPeekAtLastError", Role::error_query},
    {"cudaGetError", Role::error_query},
    {"cuGetError", Role::error_query},
};

/// A call's per-thread variant has the same parameters.
template <typename Parameters>
const Parameters& parameters(const CUpti_CallbackData& data) {
  return *static_cast<const Parameters*>(data.functionParams);
}

CUstream explicit_stream(const ApiCall& call, CUstream stream) {
  if (stream != nullptr) return stream;
  return call.per_thread_stream ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
}

bool is_pageable(const void* address) {
  // Unlike its singular form, this call succeeds for memory that CUDA does not know.
  CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
  unsigned type = 0;
  void* result = &type;
  const auto pointer = reinterpret_cast<CUdeviceptr>(address);
  return WATCHDOG_DRIVER(cuPointerGetAttributes)(1, &attribute, &result, pointer) == CUDA_SUCCESS &&
         type == 0;
}

}  // namespace

ApiCall classify_call(std::string_view name) {
  for (const auto& [prefix, role] : roles) {
    if (name.starts_with(prefix)) return {role, name.ends_with("_ptsz") || name.ends_with("_ptds")};
  }
  return {};
}

Launch read_launch(const ApiCall& call, const CUpti_CallbackData& data) {
  const auto launch = [&](const void* function, CUstream stream) {
    return Launch{.id = data.correlationId,
                  .context = data.context,
                  .stream = explicit_stream(call, stream),
                  .function = function,
                  .graph = call.role == Role::graph_launch};
  };
  switch (call.role) {
    case Role::launch_ex: {
      const auto& [config, function, arguments, extra] = parameters<cuLaunchKernelEx_params>(data);
      return launch(function, config != nullptr ? config->hStream : nullptr);
    }
    case Role::cooperative_launch: {
      const auto& cooperative = parameters<cuLaunchCooperativeKernel_params>(data);
      return launch(cooperative.f, cooperative.hStream);
    }
    case Role::graph_launch: {
      const auto& [graph, stream] = parameters<cuGraphLaunch_params>(data);
      return launch(graph, stream);
    }
    default: {
      const auto& plain = parameters<cuLaunchKernel_params>(data);
      return launch(plain.f, plain.hStream);
    }
  }
}

std::string refused_name(const ApiCall& call, const CUpti_CallbackData& data) {
  const char* name = call.role == Role::kernel_lookup  ? parameters<cuLibraryGetKernel_params>(data).name
                     : call.role == Role::graph_launch ? "a graph"
                                                       : data.symbolName;
  return name != nullptr ? name : "an unknown kernel";
}

std::optional<CUstream> stream_awaited_by_copy(const ApiCall& call, const CUpti_CallbackData& data) {
  if (call.role == Role::blocking_copy) return explicit_stream(call, nullptr);
  const auto& download = parameters<cuMemcpyDtoHAsync_v2_params>(data);
  if (download.ByteCount == 0 || !is_pageable(download.dstHost)) return std::nullopt;
  return explicit_stream(call, download.hStream);
}

}  // namespace watchdog::check
