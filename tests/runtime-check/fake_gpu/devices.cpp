// The driver's start, and what it says of its devices.
#include <cstdio>

#include "fake_gpu/machine.hpp"
#include "platform/platform.hpp"

using fake_gpu::setting;

namespace {

char contexts[16];
thread_local CUcontext current_context = nullptr;

}  // namespace

CUresult cuInit(unsigned) {
  namespace platform = watchdog::check::platform;
  if (setting("FAKE_GPU_COUNT", 1) == 0) return CUDA_ERROR_NO_DEVICE;
  try {
    if (const auto tool = platform::get_environment("CUDA_INJECTION64_PATH")) {
      reinterpret_cast<int (*)()>(platform::Library(*tool).symbol("InitializeInjection"))();
    }
  } catch (const std::runtime_error&) {
    return CUDA_SUCCESS;  // The driver goes on in silence without a tool that it cannot load.
  }
  return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int* version) {
  *version = static_cast<int>(setting("FAKE_GPU_DRIVER", 13000));
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) {
  *count = static_cast<int>(setting("FAKE_GPU_COUNT", 1));
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  *device = ordinal;
  return ordinal < setting("FAKE_GPU_COUNT", 1) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDeviceGetName(char* name, int size, CUdevice device) {
  std::snprintf(name, static_cast<std::size_t>(size), "Fake GPU %d", device);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetPCIBusId(char*, int, CUdevice) { return CUDA_ERROR_NOT_SUPPORTED; }

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
  *uuid = {{'f', 'a', 'k', 'e', static_cast<char>(device)}};
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice) {
  *value = attribute == CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT
               ? static_cast<int>(setting("FAKE_GPU_ARMED"))
               : attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_PREEMPTION_SUPPORTED;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  *context = reinterpret_cast<CUcontext>(contexts + device);
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  current_context = context;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  *context = current_context;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice* device) {
  *device = static_cast<CUdevice>(reinterpret_cast<char*>(current_context) - contexts);
  return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char** name) {
  return fake_gpu::api_call(CUPTI_DRIVER_TRACE_CBID_cuGetErrorName, nullptr, nullptr, [&](std::uint32_t) {
    *name = error == CUDA_ERROR_LAUNCH_TIMEOUT ? "CUDA_ERROR_LAUNCH_TIMEOUT" : "CUDA_ERROR_OTHER";
    return CUDA_SUCCESS;
  });
}
