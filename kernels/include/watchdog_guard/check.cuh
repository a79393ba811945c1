// Checks for CUDA runtime calls and kernel launches. They stay on in release builds.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

namespace watchdog_guard {

/// Prints where and why a CUDA call failed, and ends the program. Does nothing on success.
/// In device code, where a failure can only be a device-side launch, it traps, which the host sees.
__host__ __device__ inline void check(cudaError_t status, const char* what, const char* file, int line) {
  if (status == cudaSuccess) return;
#ifdef __CUDA_ARCH__
  printf("%s:%d: %s failed with CUDA error %d\n", file, line, what, static_cast<int>(status));
  __trap();
#else
  std::fprintf(stderr, "%s:%d: %s failed: %s (%s)\n", file, line, what, cudaGetErrorString(status),
               cudaGetErrorName(status));
  if (status == cudaErrorLaunchTimeout) {
    std::fputs(
        "The GPU's watchdog ended a kernel. `watchdog-check probe` shows its limit and the remedies.\n",
        stderr);
  }
  std::exit(EXIT_FAILURE);
#endif
}

}  // namespace watchdog_guard

/// Checks a call that returns cudaError_t. Put it round every wait: a timeout shows only there or later.
#define WATCHDOG_GUARD_CHECK(...) ::watchdog_guard::check((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

/// Checks that the launch before it was accepted. It never waits, so it is safe during stream capture.
#define WATCHDOG_GUARD_CHECK_LAUNCH() \
  ::watchdog_guard::check(cudaGetLastError(), "a kernel launch", __FILE__, __LINE__)
