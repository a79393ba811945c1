// Checks that only a debug build has. launches/builds_test.cpp lints this file as both builds.
#include <cassert>

#include "check.cuh"

void in_assert(float* v) {
  scale<<<1, 32>>>(v);  // expect: debug-only-check
  assert(cudaGetLastError() == cudaSuccess);
}

void variable_in_assert(float* v) {
  scale<<<1, 32>>>(v);  // expect: debug-only-check
  const cudaError_t status = cudaGetLastError();
  assert(status == cudaSuccess);
}

void under_a_directive(float* v) {
  scale<<<1, 32>>>(v);  // expect: debug-only-check
#if !defined(NDEBUG) && __cplusplus > 199711L
  CHECK(cudaGetLastError());
#endif
}

void in_both_branches(float* v) {
  scale<<<1, 32>>>(v);  // clean
#ifdef _DEBUG
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaGetLastError());
#else
  CHECK(cudaPeekAtLastError());
#endif
}

void also_checked_for_real(float* v) {
  scale<<<1, 32>>>(v);  // clean
  assert(cudaPeekAtLastError() == cudaSuccess);
  CHECK(cudaGetLastError());
}

#ifdef _DEBUG
#define CHECK_LAUNCH() CHECK(cudaGetLastError())
#define SAFE_CALL(call) CHECK(call)
#define ALWAYS(call) CHECK((std::puts(#call), call))
#define VERIFY_LAUNCHES
inline void two_bodies() { CHECK(cudaGetLastError()); }
constexpr bool paranoid = true;
#else
#define CHECK_LAUNCH()
#define SAFE_CALL(call) call
#define ALWAYS(call) CHECK(call)
inline void two_bodies() {}
constexpr bool paranoid = false;
#endif
#define ASSERT_OK(call)             \
  do {                              \
    const cudaError_t got = (call); \
    assert(got == cudaSuccess);     \
  } while (0)

void empty_macro(float* v) {
  scale<<<1, 32>>>(v);  // expect: debug-only-check
  CHECK_LAUNCH();
}

void macro_that_keeps_the_call(float* v, cudaGraphExec_t graph) {
  scale<<<1, 32>>>(v);  // expect: debug-only-check
  SAFE_CALL(cudaGetLastError());
  SAFE_CALL(cudaGraphLaunch(graph, nullptr));  // expect: debug-only-check
}

void macro_that_always_checks(float* v) {
  scale<<<1, 32>>>(v);  // clean
  ALWAYS(cudaGetLastError());
}

void macro_round_assert(float* v) {
  scale<<<1, 32>>>(v);  // expect: debug-only-check
  ASSERT_OK(cudaGetLastError());
}

void macro_set_by_a_debug_macro(float* v) {
  scale<<<1, 32>>>(v);  // expect: debug-only-check
#ifdef VERIFY_LAUNCHES
  CHECK(cudaGetLastError());
#endif
}

void constant_set_by_a_debug_macro(float* v) {
  scale<<<1, 32>>>(v);  // expect: debug-only-check
  if (paranoid) CHECK(cudaGetLastError());
}

inline cudaError_t checked(cudaError_t status) {
#if defined(DEBUG) || defined(_DEBUG)
  if (status != cudaSuccess) std::abort();
#endif
  return status;
}
inline void after_launch() {
#ifndef NDEBUG
  CHECK(cudaGetLastError());
#endif
}

void helper_with_a_status(float* v) {
  scale<<<1, 32>>>(v);  // expect: debug-only-check
  checked(cudaGetLastError());
}

void helper_that_reads(float* v) {
  scale<<<1, 32>>>(v);  // expect: debug-only-check
  after_launch();
}

void helper_with_two_bodies(float* v) {
  scale<<<1, 32>>>(v);  // expect: debug-only-check
  two_bodies();
}

void debug_code_that_checks_something_else(float* v, int n) {
  scale<<<1, 32>>>(v);  // expect: unchecked-launch
  assert(n > 0);
#ifdef _DEBUG
  std::puts("launched");
#endif
}
