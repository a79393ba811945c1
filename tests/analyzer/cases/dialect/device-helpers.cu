// A test of the architecture around device functions needs no host pass, unless it holds host code as well.
__global__ void k() {}

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ < 600
static __device__ int twice(int x) { return 2 * x; }
#endif

#ifndef __CUDA_ARCH__
__device__ int thrice(int x) { return 3 * x; }
void run() {
  k<<<1, 1>>>();  // expect: unchecked-launch
}
#endif
