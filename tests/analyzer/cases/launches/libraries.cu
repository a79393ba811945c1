// Thrust clears a pending status, and CUB returns it.
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>

#include <cub/device/device_reduce.cuh>

#include "check.cuh"

float thrust_first(thrust::device_vector<float>& v) {
  scale<<<1, 32>>>(v.data().get());  // expect: unchecked-launch "Thrust"
  const float sum = thrust::reduce(v.begin(), v.end());
  CHECK(cudaGetLastError());
  scale<<<1, 32>>>(v.data().get());  // expect: unchecked-launch "Thrust"
  const thrust::host_vector<float> copy = v;
  CHECK(cudaGetLastError());
  return sum;
}

float no_work_on_the_gpu(thrust::device_vector<float>& v, thrust::host_vector<float>& host) {
  scale<<<1, 32>>>(thrust::raw_pointer_cast(v.data()));  // clean
  scale<<<1, v.size()>>>(thrust::raw_pointer_cast(&v[0]));  // clean
  const float sum = thrust::reduce(host.begin(), host.end());
  CHECK(cudaGetLastError());
  return sum;
}

void cub_first(float* v, void* scratch, size_t size) {
  scale<<<1, 32>>>(v);  // clean
  CHECK(cub::DeviceReduce::Sum(scratch, size, v, v, 32));
  scale<<<1, 32>>>(v);  // expect: unchecked-launch "cleared"
  cub::DeviceReduce::Sum(scratch, size, v, v, 32);
  CHECK(cudaGetLastError());
}
