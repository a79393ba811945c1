// The status has to be used on every path that can happen and that does not fail anyway.
#include <stdexcept>

#include "check.cuh"

void early_return(float* v, bool quick) {
  scale<<<1, 32>>>(v);  // expect: unchecked-launch "one way from this branch"
  if (quick) return;
  CHECK(cudaGetLastError());
}

[[noreturn]] void fatal();
static void die(int code) { std::exit(code); }

void failing_paths(float* v, int mode) {
  scale<<<1, 32>>>(v);  // proved
  if (mode == 0) throw std::logic_error("mode");
  if (mode == 1) std::exit(EXIT_FAILURE);
  if (mode == 2) fatal();
  if (mode == 3) return die(2);
  if (mode == 4) {
    (void)cudaGetLastError();
    std::abort();
  }
  CHECK(cudaGetLastError());
}

void exits_as_a_success(float* v, bool same) {
  scale<<<1, 32>>>(v);  // expect: unchecked-launch "the program ends"
  std::exit(same ? EXIT_SUCCESS : EXIT_FAILURE);
}

void exits_through_a_helper(float* v) {
  scale<<<1, 32>>>(v);  // expect: unchecked-launch "no path leads to a check"
  die(EXIT_SUCCESS);
}

cudaError_t returns_another_failure(float* v, cudaEvent_t done) {
  scale<<<1, 32>>>(v);  // strict: unchecked-launch "before the next CUDA call"
  const cudaError_t recorded = cudaEventRecord(done);
  if (recorded != cudaSuccess) return recorded;
  return cudaGetLastError();
}

void one_check_for_a_loop(float* v) {
  for (int i = 0; i < 4; ++i) scale<<<1, 32>>>(v);  // strict: unchecked-launch
  CHECK(cudaGetLastError());
}

void never_leaves_its_loop(float* v) {
  for (;;) scale<<<1, 32>>>(v);  // expect: unchecked-launch "no path leads to a check"
}

void jumps_to_its_check(float* v, bool quick) {
  scale<<<1, 32>>>(v);  // proved
  if (quick) goto done;
  std::puts("slow");
done:
  CHECK(cudaGetLastError());
}

void same_condition_twice(float* v, int n) {
  if (n > 0) scale<<<n, 32>>>(v);  // proved
  std::puts("queued");
  if (n > 0) CHECK(cudaGetLastError());
}

void condition_changes_between(float* v, int n) {
  if (n > 0) scale<<<n, 32>>>(v);  // expect: unchecked-launch
  n -= 8;
  if (n > 0) CHECK(cudaGetLastError());
}

void remembers_that_it_launched(float* v, int n) {
  bool launched = false;
  if (n % 2 == 0) {
    scale<<<n, 32>>>(v);  // proved
    launched = true;
  }
  if (launched) CHECK(cudaGetLastError());
}

static bool try_launch(float* v, int n) {
  if (n == 0) return false;
  scale<<<n, 32>>>(v);  // proved
  return true;
}
void checks_if_the_callee_launched(float* v, int n) {
  if (!try_launch(v, n)) return;
  CHECK(cudaGetLastError());
}

void loops_of_one_length(float* v, int devices) {
  for (int i = 0; i < devices; ++i) scale<<<1, 32>>>(v);  // clean
  for (int i = 0; i < devices; ++i) CHECK(cudaGetLastError());
}

void check_in_a_loop_that_may_not_run(float* v, int rounds) {
  scale<<<1, 32>>>(v);  // expect: unchecked-launch "may not run at all"
  for (int i = 0; i < rounds; ++i) CHECK(cudaGetLastError());
}

void check_in_a_loop_that_runs(float* v) {
  int rounds = 10;
  scale<<<1, 32>>>(v);  // proved
  for (int i = 0; i < rounds; ++i) CHECK(cudaGetLastError());
}

void in_a_handler(float* v) {
  try {
    fatal();
  } catch (const std::exception&) {
    scale<<<1, 32>>>(v);  // expect: unchecked-launch
  }
}

struct LaunchGuard {
  ~LaunchGuard() { CHECK(cudaGetLastError()); }
};
template <class F>
struct Finally {
  F action;
  ~Finally() { action(); }
};
template <class F>
Finally(F) -> Finally<F>;

void scope_guards(float* v, bool quick) {
  {
    const Finally guard{[] { CHECK(cudaGetLastError()); }};
    scale<<<1, 32>>>(v);  // proved
  }
  {
    const LaunchGuard guard;
    scale<<<1, 32>>>(v);  // proved
    if (quick) return;
  }
  scale<<<1, 32>>>(v);  // expect: unchecked-launch
}

struct Session {
  LaunchGuard guard;
};
struct NamedSession : Session {
  ~NamedSession() { std::puts("done"); }
};
void guard_in_a_member_of_a_base(float* v) {
  const NamedSession session;
  scale<<<1, 32>>>(v);  // proved
}
