// A status counts as checked when its value is used, whatever carries it there.
#include <iostream>
#include <stdexcept>
#include <tuple>

#include "check.cuh"

void through_copies(float* v) {
  scale<<<1, 32>>>(v);  // proved
  const cudaError_t first = cudaGetLastError();
  const bool failed = first != cudaSuccess;
  if (failed) std::abort();
}

void printed(float* v) {
  scale<<<1, 32>>>(v);  // proved
  const char* text = cudaGetErrorString(cudaGetLastError());
  std::cerr << text;
}

void stored_and_forgotten(float* v) {
  scale<<<1, 32>>>(v);  // expect: unchecked-launch "without using the variable"
  const cudaError_t status = cudaGetLastError();
  (void)status;
}

void overwritten(float* v) {
  scale<<<1, 32>>>(v);  // expect: unchecked-launch "overwritten"
  cudaError_t status = cudaGetLastError();
  status = cudaDeviceSynchronize();
  CHECK(status);
}

void overwritten_in_the_next_round(float* v, int rounds) {
  cudaError_t status = cudaSuccess;
  for (int i = 0; i < rounds; ++i) {
    scale<<<1, 32>>>(v);  // expect: unchecked-launch "overwritten"
    status = cudaGetLastError();
  }
  CHECK(status);
}

int accumulated(float* v, int rounds) {
  int failures = 0;
  for (int i = 0; i < rounds; ++i) {
    scale<<<1, 32>>>(v);  // proved
    failures |= cudaGetLastError();
  }
  return failures;
}

void peeked_and_then_read(float* v) {
  scale<<<1, 32>>>(v);  // proved
  cudaPeekAtLastError();
  CHECK(cudaGetLastError());
}

void wiped(float* v) {
  scale<<<1, 32>>>(v);  // expect: unchecked-launch "cleared"
  (void)cudaGetErrorString(cudaGetLastError());
  CHECK(cudaGetLastError());
}

#define CHECK_IN_NAME_ONLY(call) (void)(call)
static void check_that_ignores(cudaError_t) {}
static void odd_name(int code) {
  if (code != 0) throw std::runtime_error("CUDA");
}
static cudaError_t pass_on(cudaError_t status) { return status; }

void names_do_not_count(float* v) {
  scale<<<1, 32>>>(v);  // expect: unchecked-launch
  CHECK_IN_NAME_ONLY(cudaGetLastError());
  scale<<<1, 32>>>(v);  // expect: unchecked-launch "check_that_ignores"
  check_that_ignores(cudaGetLastError());
  scale<<<1, 32>>>(v);  // expect: unchecked-launch "drops the status"
  pass_on(cudaGetLastError());
  scale<<<1, 32>>>(v);  // proved
  odd_name(pass_on(cudaGetLastError()));
}

static void fetch(cudaError_t* status) { *status = cudaGetLastError(); }
static void fetch(cudaError_t& status) { fetch(&status); }

void through_output_parameters(float* v) {
  cudaError_t status;
  scale<<<1, 32>>>(v);  // proved
  fetch(status);
  CHECK(status);
  scale<<<1, 32>>>(v);  // expect: unchecked-launch
  fetch(&status);
}

struct Job {
  cudaError_t status;
  cudaError_t never_read;
  void run(float* v) {
    scale<<<1, 32>>>(v);  // proved
    status = cudaGetLastError();
    scale<<<1, 32>>>(v);  // expect: unchecked-launch
    never_read = cudaGetLastError();
  }
  bool succeeded() const { return status == cudaSuccess; }
};

void report(cudaError_t status);
void given_to_a_function_elsewhere(float* v) {
  scale<<<1, 32>>>(v);  // proved "out of sight"
  report(cudaGetLastError());
}

void ignored_on_purpose(float* v) {
  scale<<<1, 32>>>(v);  // expect: unchecked-launch
  std::ignore = cudaGetLastError();
}

static void verify(cudaError_t status = cudaGetLastError()) { CHECK(status); }
void read_by_a_default_argument(float* v) {
  scale<<<1, 32>>>(v);  // proved
  verify();
}

struct Result {
  cudaError_t status;
  int blocks;
};
static Result in_an_aggregate(float* v) {
  scale<<<1, 32>>>(v);  // proved
  return {cudaGetLastError(), 1};
}

class Status {
 public:
  Status(cudaError_t code) : code_(code) {}
  bool ok() const { return code_ == cudaSuccess; }

 private:
  cudaError_t code_;
};
static Status wrapped_and_tested(float* v) {
  scale<<<1, 32>>>(v);  // proved
  return cudaGetLastError();
}
static Status wrapped_and_dropped(float* v) {
  scale<<<1, 32>>>(v);  // expect: unchecked-launch "drops the status"
  return cudaGetLastError();
}

void unwraps(float* v) {
  const auto [status, blocks] = in_an_aggregate(v);
  CHECK(status);
  if (!wrapped_and_tested(v).ok()) std::abort();
  wrapped_and_dropped(v);
}

void shared_with_a_lambda(float* v) {
  cudaError_t tested = cudaSuccess;
  cudaError_t forgotten = cudaSuccess;
  scale<<<1, 32>>>(v);  // proved
  [&] { tested = cudaGetLastError(); }();
  CHECK(tested);
  scale<<<1, 32>>>(v);  // expect: unchecked-launch
  [&] { forgotten = cudaGetLastError(); }();
}
