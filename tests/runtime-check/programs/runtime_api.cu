// What only a real GPU can show: the CUDA runtime, its libraries, and graphs built by hand.
// The one argument names the case.
#include <thrust/device_vector.h>
#include <thrust/sequence.h>

#include <functional>
#include <map>
#include <string>

#include "watchdog_guard/check.cuh"

#ifdef WATCHDOG_HAVE_CUBLAS
#include <cublas_v2.h>
#endif

__global__ void spin(unsigned long long ms) {
  const auto now = [] {
    unsigned long long nanoseconds;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
    return nanoseconds;
  };
  for (const auto start = now(); now() - start < ms * 1000000;) {
  }
}

__global__ void loaded_late() {}
__global__ void crash() { __trap(); }
__global__ void repeat(cudaGraphConditionalHandle handle, int* count) {
  cudaGraphSetConditional(handle, ++*count < 5);
}

/// Launches a kernel that has no code for this GPU.
void launch_foreign_kernel();

namespace {

constexpr unsigned long long hang_ms = 20000;

void libraries() {
  constexpr int size = 256;
  thrust::device_vector<float> input(size * size, 1);
  thrust::device_vector<float> output(size * size);
  thrust::sequence(output.begin(), output.end());
#ifdef WATCHDOG_HAVE_CUBLAS
  cublasHandle_t handle = nullptr;
  const float one = 1;
  const float* matrix = input.data().get();
  if (cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS ||
      cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, size, size, size, &one, matrix, size, matrix, size, &one,
                  output.data().get(), size) != CUBLAS_STATUS_SUCCESS ||
      output[0] != size) {
    std::exit(EXIT_FAILURE);
  }
#endif
}

void conditional_graph() {
  thrust::device_vector<int> count(1);
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t node = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaGraphNodeParams loop = {cudaGraphNodeTypeConditional};
  loop.conditional.type = cudaGraphCondTypeWhile;
  loop.conditional.size = 1;
  WATCHDOG_GUARD_CHECK(cudaGraphCreate(&graph, 0));
  WATCHDOG_GUARD_CHECK(
      cudaGraphConditionalHandleCreate(&loop.conditional.handle, graph, 1, cudaGraphCondAssignDefault));
  WATCHDOG_GUARD_CHECK(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &loop));
  WATCHDOG_GUARD_CHECK(cudaStreamBeginCaptureToGraph(cudaStreamPerThread, loop.conditional.phGraph_out[0],
                                                     nullptr, nullptr, 0, cudaStreamCaptureModeGlobal));
  spin<<<1, 1, 0, cudaStreamPerThread>>>(50);
  repeat<<<1, 1, 0, cudaStreamPerThread>>>(loop.conditional.handle, count.data().get());
  WATCHDOG_GUARD_CHECK(cudaStreamEndCapture(cudaStreamPerThread, nullptr));
  WATCHDOG_GUARD_CHECK(cudaGraphInstantiate(&executable, graph));
  WATCHDOG_GUARD_CHECK(cudaGraphLaunch(executable, cudaStreamPerThread));
}

void launch_many() {
  for (int i = 0; i < 20000; ++i) spin<<<1, 1>>>(0);
}

void hang_before_download() {
  thrust::device_vector<int> value(1);
  int copy = 0;
  launch_many();
  spin<<<1, 1>>>(hang_ms);
  cudaMemcpyAsync(&copy, value.data().get(), sizeof copy, cudaMemcpyDeviceToHost);
}

void reset_between_kernels() {
  for (int round = 0; round < 2; ++round) {
    spin<<<1, 1>>>(100);
    WATCHDOG_GUARD_CHECK(cudaDeviceReset());
  }
}

struct LaunchesAtExit {
  bool armed = false;
  ~LaunchesAtExit() {
    if (!armed) return;
    spin<<<1, 1>>>(300);
    cudaDeviceSynchronize();
  }
};

}  // namespace

int main(int argc, char** argv) {
  static LaunchesAtExit at_exit;
  const std::map<std::string, std::function<void()>> cases = {
      {"libraries", libraries},
      {"conditional-graph", conditional_graph},
      {"hang-before-download", hang_before_download},
      {"hang-before-lazy-load", [] { spin<<<1, 1>>>(hang_ms), loaded_late<<<1, 1>>>(); }},
      {"hang-before-reset", [] { spin<<<1, 1>>>(hang_ms), cudaDeviceReset(); }},
      {"reset", reset_between_kernels},
      {"static-destructor", [] { spin<<<1, 1>>>(1), at_exit.armed = true; }},
      {"crash", [] { crash<<<1, 1>>>(); }},
      {"refused", [] { spin<<<1, 1>>>(1), spin<<<1, 2048>>>(1); }},
      {"refused-late", [] { launch_many(), spin<<<0, 1>>>(1); }},
      {"foreign", launch_foreign_kernel},
      {"foreign-late", [] { launch_many(), launch_foreign_kernel(); }},
      {"refused-and-read", [] { spin<<<1, 1>>>(1), spin<<<1, 2048>>>(1), cudaGetLastError(); }},
  };
  if (argc != 2) return 2;
  cases.at(argv[1])();
  cudaDeviceSynchronize();
  return 0;
}
