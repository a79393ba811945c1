// A check may sit in the callers, if all of them have one.
#include <algorithm>
#include <functional>
#include <memory>
#include <thread>

#include "check.cuh"

static void all_check(float* v) {
  scale<<<1, 32>>>(v);  // proved
}
static void one_forgets(float* v) {
  scale<<<1, 32>>>(v);  // expect: unchecked-launch "returns to 'second'"
}
static void between(float* v) { all_check(v); }
void first(float* v) {
  one_forgets(v);
  CHECK(cudaGetLastError());
  between(v);
  CHECK(cudaGetLastError());
}
void second(float* v) {
  all_check(v);
  CHECK(cudaGetLastError());
  one_forgets(v);
}

cudaError_t returned_to_unknown_callers(float* v) {
  scale<<<1, 32>>>(v);  // proved "hands the status to its caller"
  return cudaGetLastError();
}
static cudaError_t returned_and_dropped(float* v) {
  scale<<<1, 32>>>(v);  // expect: unchecked-launch "'drops' drops the status"
  return cudaGetLastError();
}
void drops(float* v) { returned_and_dropped(v); }

void recurses(float* v, int depth) {
  if (depth > 0) recurses(v, depth - 1);
  scale<<<1, 32>>>(v);  // expect: unchecked-launch "no caller of it is known"
}
void ping(float* v, int depth);
void pong(float* v, int depth) { ping(v, depth - 1); }
void ping(float* v, int depth) {
  if (depth > 0) pong(v, depth);
  scale<<<1, 32>>>(v);  // expect: unchecked-launch
}

static void checks_at_the_bottom(int depth) {
  if (depth > 0) return checks_at_the_bottom(depth - 1);
  CHECK(cudaGetLastError());
}
void recursive_helper(float* v) {
  scale<<<1, 32>>>(v);  // proved
  checks_at_the_bottom(3);
}

struct Stage {
  virtual ~Stage() = default;
  virtual void run(float* v) = 0;
  virtual void verify() { CHECK(cudaGetLastError()); }
  virtual void finish() { CHECK(cudaGetLastError()); }
};
struct Scale : Stage {
  void run(float* v) override {
    scale<<<1, 32>>>(v);  // proved
  }
  void finish() override {}
};
void virtual_calls(Stage& stage, float* v) {
  stage.run(v);
  stage.verify();
  scale<<<1, 32>>>(v);  // expect: unchecked-launch
  stage.finish();
}

static void from_a_table(float* v, char) {
  scale<<<1, 32>>>(v);  // proved
}
static void (*const table[])(float*, char) = {from_a_table};
void dispatch(float* v, int index) {
  table[index](v, 'x');
  CHECK(cudaGetLastError());
}

void on_idle(void (*callback)());
static float* shown;
static void redraw() {
  scale<<<1, 32>>>(shown);  // expect: unchecked-launch "its caller cannot be known"
}
void callback_and_direct_call() {
  on_idle(redraw);
  redraw();
  CHECK(cudaGetLastError());
}

static void timed(const std::function<void(int)>& work) {
  work(1);
  CHECK(cudaGetLastError());
}
void through_the_standard_library(float** buffers) {
  timed([&](int blocks) { scale<<<blocks, 32>>>(buffers[0]); });               // clean
  std::for_each(buffers, buffers + 4, [](float* v) { scale<<<1, 32>>>(v); });  // clean
  // Each thread has a last-error status of its own.
  std::thread([&] { scale<<<1, 32>>>(buffers[0]); }).join();  // expect: unchecked-launch
  CHECK(cudaGetLastError());
}

struct Buffer {
  explicit Buffer(float* v) {
    scale<<<1, 32>>>(v);  // proved
  }
  Buffer(float* v, int blocks) {
    scale<<<blocks, 32>>>(v);  // expect: unchecked-launch "returns to 'through_factories'"
  }
};
void through_factories(float* v) {
  const auto first = std::make_unique<Buffer>(v);
  CHECK(cudaGetLastError());
  const auto second = std::make_shared<Buffer>(v, 2);
}
