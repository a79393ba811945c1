// Code for each architecture of the command, and code for none.
// flags: -gencode arch=compute_75,code=sm_75 -gencode=arch=compute_90a,code=[sm_90a]
#define AMPERE 800
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= AMPERE
#define HAS_BARRIERS
#endif

__global__ void wait(volatile int* flag) {
#ifdef HAS_BARRIERS
  while (flag[0] == 0) {}  // expect: unbounded-loop
#else
  while (flag[1] == 0) {}  // expect: unbounded-loop
#endif
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  while (flag[2] == 0) {}  // expect: unbounded-loop
#endif
#if __CUDA_ARCH__ < 700
  while (flag[3] == 0) {}
#endif
}

#ifndef __CUDA_ARCH__
void run(int* flag) {
  wait<<<1, 1>>>(flag);  // expect: unchecked-launch
}
#endif
