// What nvcc declares or allows without being asked.
#include <initializer_list>
#include <typeinfo>

#if !defined(__NVCC__) || __CUDACC_VER_MAJOR__ < 12 || !defined(__CUDACC_RDC__)
#error "not nvcc"
#endif

int host_only();
template <class T>
__host__ __device__ int either_side() { return host_only(); }

__global__ void child(float4* v) { __stcs(v, __ldcs(v + 1)); }
__global__ void parent(float4* v) {
  const uint3 mine = threadIdx;
  delete new int(mine.x);
  for (int i : {1, 2}) v[i].x = 0;  // proved
  child<<<1, 1>>>(v);               // expect: unchecked-launch
}

long on_host(int a, unsigned b, float x) {
  cudaDeviceProp properties;
  memset(&properties, 0, sizeof properties);
  return min(a, b) + isfinite(x) + time(nullptr) + properties.kernelExecTimeoutEnabled + either_side<int>() +
         typeid(a).hash_code();
}

// Names that old toolkits took are free again.
int texture, surface;
