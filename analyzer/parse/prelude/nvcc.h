// Read before every file in the nvcc dialect.
//
// nvcc does not overload on execution space, and lets a template name a function of the other side.
// Making every function __host__ __device__ gives Clang the same rules, and lets it read nvcc's own headers.
#pragma clang system_header
#pragma clang force_cuda_host_device begin

#define __NV_NO_HOST_COMPILER_CHECK 1
#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#include <crt/host_defines.h>
#undef __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__

// The specifiers live on as annotations. Only __global__ stays real, since a launch needs it.
#undef __host__
#undef __device__
#undef __shared__
#undef __constant__
#undef __managed__
#undef __grid_constant__
#undef __launch_bounds__
#undef __cluster_dims__
#define __host__ __attribute__((annotate("host")))
#define __device__ __attribute__((annotate("device")))
#define __shared__ __attribute__((annotate("shared")))
#define __constant__ __attribute__((annotate("constant")))
#define __managed__
#define __grid_constant__
#define __launch_bounds__(...)
#define __cluster_dims__(...)

// Built into nvcc's front end.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

#if __CUDACC_VER_MAJOR__ >= 13
// Gives cudaDeviceProp back the members that CUDA 13 removed, by way of one that it kept.
#define totalConstMem                                                                                       \
  totalConstMem;                                                                                            \
  int clockRate, memoryClockRate, deviceOverlap, kernelExecTimeoutEnabled, computeMode, maxTexture1DLinear, \
      singleToDoublePrecisionPerfRatio, cooperativeMultiDeviceLaunch
#include <driver_types.h>
#undef totalConstMem
#endif

#include <cuda_runtime.h>

// Atomics that are built into nvcc since 12.8. The memory order and the scope come last.
#define WATCHDOG_ATOMIC(Result, name)                \
  template <class T, class... Rest>                  \
  __device__ Result __nv_atomic_##name(T*, Rest...); \
  template <class T, class... Rest>                  \
  __device__ Result __nv_atomic_##name(const volatile T*, Rest...)
WATCHDOG_ATOMIC(T, load_n);
WATCHDOG_ATOMIC(T, exchange_n);
WATCHDOG_ATOMIC(T, fetch_add);
WATCHDOG_ATOMIC(T, fetch_sub);
WATCHDOG_ATOMIC(T, fetch_and);
WATCHDOG_ATOMIC(T, fetch_or);
WATCHDOG_ATOMIC(T, fetch_xor);
WATCHDOG_ATOMIC(T, fetch_min);
WATCHDOG_ATOMIC(T, fetch_max);
WATCHDOG_ATOMIC(bool, compare_exchange);
WATCHDOG_ATOMIC(bool, compare_exchange_n);
WATCHDOG_ATOMIC(void, load);
WATCHDOG_ATOMIC(void, store);
WATCHDOG_ATOMIC(void, store_n);
WATCHDOG_ATOMIC(void, exchange);
WATCHDOG_ATOMIC(void, add);
WATCHDOG_ATOMIC(void, sub);
WATCHDOG_ATOMIC(void, and);
WATCHDOG_ATOMIC(void, or);
WATCHDOG_ATOMIC(void, xor);
WATCHDOG_ATOMIC(void, min);
WATCHDOG_ATOMIC(void, max);
#undef WATCHDOG_ATOMIC
__device__ void __nv_atomic_thread_fence(int order, int scope = 0);
