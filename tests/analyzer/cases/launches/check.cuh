// The kernel and the check that the cases in this folder share.
#pragma once
#include <cstdio>
#include <cstdlib>

static __global__ void scale(float* v) { v[threadIdx.x] *= 2.f; }

#define CHECK(call)                                               \
  do {                                                            \
    const cudaError_t status_ = (call);                           \
    if (status_ != cudaSuccess) {                                 \
      std::fprintf(stderr, "%s\n", cudaGetErrorString(status_)); \
      std::exit(1);                                               \
    }                                                             \
  } while (0)
