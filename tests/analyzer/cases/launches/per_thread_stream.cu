// The per-thread default stream renames the API's functions.
// flags: --default-stream per-thread
#include <cuda.h>

#include "check.cuh"

void launches(cudaGraphExec_t graph, CUfunction kernel, void** arguments) {
  cudaGraphLaunch(graph, nullptr);  // expect: unchecked-launch "'cudaGraphLaunch'"
  cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, nullptr, arguments, nullptr);  // expect: unchecked-launch
}

void waits(float* v) {
  scale<<<1, 32>>>(v);  // expect: sync-only-check
  CHECK(cudaStreamSynchronize(nullptr));
}
