// Helpers that an argument turns on or off.
#include "check.cuh"

static void check_if(bool enabled = true) {
  if (enabled) CHECK(cudaGetLastError());
}

static void check_unless(const char* /*what*/, int quiet) {
  if (quiet != 0) return;
  CHECK(cudaGetLastError());
}

static void passes_it_on(bool enabled) { check_if(enabled); }

static void turns_it_off(bool enabled, float* v) {
  if (!v) enabled = false;
  check_if(enabled);
}

static void turns_it_round(bool enabled) { check_if(!enabled); }

static void check_if_a_byte(unsigned char enabled) {
  if (enabled) CHECK(cudaGetLastError());
}

static void finish(float* v, bool downloads) {
  if (downloads) CHECK(cudaMemcpy(v, v + 32, 4, cudaMemcpyDeviceToHost));
}

void on(float* v) {
  scale<<<1, 32>>>(v);  // clean
  check_if(true);
}

void on_by_default(float* v) {
  scale<<<1, 32>>>(v);  // clean
  check_if();
}

void off(float* v) {
  scale<<<1, 32>>>(v);  // expect: unchecked-launch
  check_if(false);
}

void either(float* v, bool enabled) {
  scale<<<1, 32>>>(v);  // expect: unchecked-launch
  check_if(enabled);
}

void on_whenever_it_launches(float* v, bool launches) {
  if (launches) scale<<<1, 32>>>(v);  // clean
  check_if(launches);
}

void by_number(float* v) {
  scale<<<1, 32>>>(v);  // clean
  check_unless("first", 0);
  scale<<<1, 32>>>(v);  // expect: unchecked-launch
  check_unless("second", 2);
}

void through_two_helpers(float* v) {
  scale<<<1, 32>>>(v);  // clean
  passes_it_on(true);
}

void changed_on_the_way(float* v) {
  scale<<<1, 32>>>(v);  // expect: unchecked-launch
  turns_it_off(true, v);
}

void negated_on_the_way(float* v) {
  scale<<<1, 32>>>(v);  // expect: unchecked-launch
  turns_it_round(true);
}

void cut_to_zero(float* v) {
  scale<<<1, 32>>>(v);  // expect: unchecked-launch
  check_if_a_byte(256);
}

void only_a_wait(float* v) {
  scale<<<1, 32>>>(v);  // expect: sync-only-check
  finish(v, true);
}
