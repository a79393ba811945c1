// A wait cannot see a refused launch, and a launch check cannot see a timeout.
#include "check.cuh"

void only_the_wait(float* v) {
  scale<<<1, 32>>>(v);  // expect: sync-only-check
  CHECK(cudaDeviceSynchronize());
}

cudaError_t only_a_blocking_copy(float* v, float* host) {
  scale<<<1, 32>>>(v);  // expect: sync-only-check
  return cudaMemcpy(host, v, 4, cudaMemcpyDeviceToHost);
}

void copies_that_do_not_wait(float* v, float* other) {
  scale<<<1, 32>>>(v);  // expect: unchecked-launch
  CHECK(cudaMemcpy(other, v, 4, cudaMemcpyDeviceToDevice));
  CHECK(cudaMemcpyAsync(other, v, 4, cudaMemcpyDeviceToHost));
}

void wait_checked_on_one_path(float* v, bool block) {
  scale<<<1, 32>>>(v);  // expect: unchecked-launch
  if (block) CHECK(cudaDeviceSynchronize());
}

void nothing_checked(float* v) {
  scale<<<1, 32>>>(v);  // expect: unchecked-launch
  cudaDeviceSynchronize();
}

void dropped_wait(float* v, float* host) {
  scale<<<1, 32>>>(v);  // proved
  CHECK(cudaGetLastError());
  cudaDeviceSynchronize();  // expect: unchecked-wait "'cudaDeviceSynchronize'"
  cudaMemcpy(host, v, 4, cudaMemcpyDeviceToHost);
}

void a_later_call_sees_the_timeout(float* v) {
  scale<<<1, 32>>>(v);  // proved
  CHECK(cudaGetLastError());
  cudaDeviceSynchronize();
  CHECK(cudaFree(v));
}

void nothing_is_running(float* v, float* host) {
  cudaMemcpy(v, host, 4, cudaMemcpyHostToDevice);
  scale<<<1, 32>>>(v);  // proved
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  cudaMemcpy(host, v, 4, cudaMemcpyDeviceToHost);
}

static void start(float* v) {
  scale<<<1, 32>>>(v);  // proved
  CHECK(cudaGetLastError());
}
static void finish(cudaStream_t stream) {
  cudaStreamSynchronize(stream);  // expect: unchecked-wait "it waits for this launch"
}
static void settle() { cudaDeviceSynchronize(); }
void across_functions(float* v) {
  start(v);
  settle();
  start(v);
  finish(nullptr);
}

static void idle() { cudaDeviceSynchronize(); }
void only_the_way_from_the_launch_counts(float* v) {
  start(v);
  idle();
  CHECK(cudaFree(v));
}
void idles_with_nothing_running() { idle(); }

void checked_calls_in_a_loop(float** buffers, int count) {
  start(buffers[0]);
  cudaDeviceSynchronize();
  for (int i = 0; i < count; ++i) CHECK(cudaFree(buffers[i]));
}

void warm_up(float* v, int rounds) {
  scale<<<1, 32>>>(v);  // expect: sync-only-check
  for (int i = 0; i < rounds; ++i) CHECK(cudaDeviceSynchronize());
}
