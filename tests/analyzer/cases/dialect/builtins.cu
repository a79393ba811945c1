// Atomics that are built into nvcc's front end, and assignments that only Clang finds ambiguous.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define RELAXED __NV_ATOMIC_RELAXED

__global__ void atomics(int* cell, int factor) {
  while (__nv_atomic_load_n(cell, RELAXED, __NV_THREAD_SCOPE_DEVICE) == 0) {}  // expect: unbounded-loop "spin wait"
  int seen = 0;
  while (seen == 0) __nv_atomic_load(cell, &seen, RELAXED);  // expect: unbounded-loop
  while (!__nv_atomic_compare_exchange_n(cell, &seen, seen * factor, false, RELAXED, RELAXED)) {}  // proved "atomicCAS"
  for (seen = 0; !__nv_atomic_compare_exchange_n(cell, &seen, 1, false, RELAXED, RELAXED);)  // expect: unbounded-loop
    seen = 0;
  __nv_atomic_store_n(cell, 0, RELAXED);
}

template <class Other>
__global__ void clear(__half2* halves, Other* others, int n) {
  for (int i = 0; i < n; ++i) {  // proved
    halves[i] = {};
    others[i] = {};
    others[i] = {0.0F, 1.0F};
    halves[i] = __half2_raw{};
  }
}
template __global__ void clear(__half2*, __nv_bfloat162*, int);
