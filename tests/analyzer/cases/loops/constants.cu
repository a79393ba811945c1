// Loops over constants, and the ways in which a body can undo them.
#include <initializer_list>

__device__ void rewind_by_pointer(int* i) { *i = 0; }

__global__ void counters(int* v) {
  for (int i = 0; i < 64; i += 8) v[i] = i;               // proved
  for (unsigned i = 0; i <= 64; ++i) v[i] = 0;            // proved
  for (int i = 0; i < 64; i += 0) v[i] = 0;               // expect: infinite-loop
}
__global__ void written(int* v) {
  for (int i = 0; i < 64; ++i) i -= v[i];                 // expect: unbounded-loop
}
__global__ void by_pointer() {
  for (int i = 0; i < 64; ++i) rewind_by_pointer(&i);     // expect: infinite-loop
}
__global__ void by_capture() {
  for (int i = 0; i < 64; ++i) [&] { i = 0; }();          // expect: infinite-loop
}
__global__ void by_reference(int* v) {
  for (int i = 0; i < 64; ++i) (v[0] ? i : v[1]) = 0;     // expect: unbounded-loop
}
__global__ void by_ptx() {
  for (int i = 0; i < 64; ++i) asm("mov.s32 %0, 0;" : "=r"(i));  // expect: unbounded-loop
}
__global__ void narrow(int* v) {
  for (unsigned char i = 0; i < 256; ++i) v[i] = 0;       // expect: infinite-loop
}

__global__ void steps_from_a_table(int* v) {
  for (int step : {32, 16, 8})                            // clean
    for (int i = 0; i < 128; i += 32 / step) v[i] = 0;    // proved
  constexpr int steps[] = {4, 2, 1};
  for (int k = 0; k < 3; ++k)                             // proved
    for (int i = 0; i < 128; i += steps[k]) v[i] = 0;     // proved
}
__global__ void a_table_with_a_zero(int* v) {
  for (int step : {2, 1, 0})                              // clean
    for (int i = 0; i < 128; i += step) v[i] = 0;         // expect: unbounded-loop
}
__global__ void a_table_filled_with_zeros(int* v) {
  int steps[4] = {4, 2, 1};
  for (int k = 0; k < 4; ++k)                             // proved
    for (int i = 0; i < 128; i += steps[k]) v[i] = 0;     // expect: unbounded-loop
}
__global__ void a_table_that_changes(int* v) {
  int steps[] = {4, 2, 1};
  for (int k = 0; k < 3; ++k) {                           // proved
    for (int i = 0; i < 128; i += steps[k]) v[i] = 0;     // expect: unbounded-loop
    steps[v[k]] = 0;
  }
}

__global__ void step_from_an_outer_counter(int* v) {
  for (int half = 32; half < 1024; half *= 2)             // proved
    for (int i = 0; i < 32; i += 2 * (half / 32)) v[i] = 0;  // proved
}
