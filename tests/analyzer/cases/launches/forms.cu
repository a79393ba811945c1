// Every way to write a launch.
#include <cuda.h>

#include <vector>

#include "check.cuh"

template <class T>
__global__ void fill(T* v) {
  v[threadIdx.x] = T();
}

template <class T>
void instantiated(T* v) {
  fill<<<1, 32>>>(v);  // clean "checked in 'use_template'"
}
void use_template(int* i, float* f) {
  instantiated(i);
  instantiated(f);
  CHECK(cudaGetLastError());
}

template <class T>
void one_instantiation_unchecked(T* v) {
  fill<<<1, 32>>>(v);  // expect: unchecked-launch
  if constexpr (sizeof(T) == 4) CHECK(cudaGetLastError());
}
template void one_instantiation_unchecked(float*);
template void one_instantiation_unchecked(double*);

template <class T>
void never_instantiated(const std::vector<T*>& buffers) {
  for (T* v : buffers) fill<<<1, 32>>>(v);  // clean
  CHECK(cudaGetLastError());
}
template <class T>
void never_instantiated_and_unchecked(const std::vector<T*>& buffers) {
  for (T* v : buffers) fill<T><<<1, 32>>>(v);  // expect: unchecked-launch "'fill'"
}

void in_lambdas(float* v) {
  const auto checked = [&](auto blocks) { scale<<<blocks, 32>>>(v); };  // clean
  checked(1);
  checked(2U);
  CHECK(cudaGetLastError());
  [&] { scale<<<1, 32>>>(v); }();  // expect: unchecked-launch
}

#define LAUNCH(kernel, ...) kernel<<<1, 32>>>(__VA_ARGS__)
#define THEN_CHECK(launch) \
  launch;                  \
  CHECK(cudaGetLastError())
void in_macros(float* v) {
  THEN_CHECK((scale<<<1, 32>>>(v)));  // proved
  LAUNCH(                             // expect: unchecked-launch "'scale'"
      scale, v);
}

void through_a_pointer(void (*kernel)(float*), float* v) {
  kernel<<<1, 32>>>(v);  // expect: unchecked-launch
}

__device__ void launch_child(float* v) {
  scale<<<1, 32>>>(v);  // clean
}
__global__ void parent(float* v, cudaError_t* status) {
  launch_child(v);
  *status = cudaGetLastError();
}
__global__ void careless_parent(float* v) {
  scale<<<1, 32>>>(v);  // expect: unchecked-launch "the host cannot see"
}

void runtime_api(float* v, void** arguments, cudaLaunchConfig_t* config, cudaGraphExec_t graph) {
  const void* kernel = reinterpret_cast<const void*>(scale);
  CHECK(cudaLaunchKernel(kernel, 1, 32, arguments, 0, nullptr));             // proved
  CHECK(cudaLaunchKernelEx(config, scale, v));                               // proved
  cudaLaunchKernel(kernel, 1, 32, arguments, 0, nullptr);                    // proved
  CHECK(cudaGetLastError());
  cudaLaunchKernel(scale, 1, 32, arguments);                                 // expect: unchecked-launch
  cudaLaunchKernelEx(config, scale, v);                                      // expect: unchecked-launch
  cudaLaunchKernelExC(config, kernel, arguments);                            // expect: unchecked-launch
  (void)cudaLaunchCooperativeKernel(kernel, 1, 32, arguments, 0, nullptr);  // expect: unchecked-launch
  cudaGraphLaunch(graph, nullptr);                                           // expect: unchecked-launch
}

bool driver_api(CUfunction kernel, void** arguments, CUlaunchConfig* config, CUgraphExec graph) {
  if (cuLaunchKernelEx(config, kernel, arguments, nullptr) != CUDA_SUCCESS) return false;  // proved
  cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, nullptr, arguments, nullptr);     // expect: unchecked-launch
  cuLaunchCooperativeKernel(kernel, 1, 1, 1, 32, 1, 1, 0, nullptr, arguments);  // expect: unchecked-launch
  cuGraphLaunch(graph, nullptr);  // expect: unchecked-launch "thrown away"
  // The driver does not set the runtime's last-error status.
  return cudaGetLastError() == cudaSuccess;
}

void copy_through_a_pointer(float* v, cudaError_t (*cudaMemcpy)(void*, const void*, size_t, cudaMemcpyKind)) {
  scale<<<1, 32>>>(v);  // expect: unchecked-launch
  cudaMemcpy(v, v + 32, 4, cudaMemcpyDeviceToDevice);
}
