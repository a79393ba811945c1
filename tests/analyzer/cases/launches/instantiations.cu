// Instantiations with the same steps are told apart by what they call, and by who calls them.
#include "check.cuh"

__global__ void touch(float* v) { v[0] = 1; }

template <bool checks>
void inner() {
  if constexpr (checks) CHECK(cudaGetLastError());
}
template <bool checks, class T>
void middle() {
  inner<checks>();
}
template <bool checks, class T>
void outer() {
  middle<checks, T>();
}

void by_callee(float* v) {
  touch<<<1, 1>>>(v);  // clean
  outer<true, int>();
  touch<<<1, 1>>>(v);  // clean
  outer<true, float>();
  touch<<<1, 1>>>(v);  // expect: unchecked-launch
  outer<false, int>();
}

template <class T>
static void start(float* v) {
  touch<<<1, 1>>>(v);  // expect: unchecked-launch
}
void checks_one(float* v) {
  start<int>(v);
  CHECK(cudaGetLastError());
}
void never_checks_another(float* v) {
  for (;;) start<float>(v);
}

template <class T>
static void finish() {
  cudaDeviceSynchronize();  // expect: unchecked-wait
}
void drops_the_second_wait(float* v) {
  finish<int>();
  touch<<<1, 1>>>(v);  // clean
  CHECK(cudaGetLastError());
  finish<float>();
}
