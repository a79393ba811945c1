// Counters in all the places and forms that people write them.
#include <cstddef>
#include <cstdint>

__global__ void plain(float* v, int n, unsigned u, std::size_t wide, int step) {
  for (int i = 0; i < n; ++i) v[i] = 0;                        // proved "repeats about n times"
  for (int i = 0; i < 10; i += 3) v[i] = 0;                    // proved "at most 4 times"
  for (int i = n; i >= 0; --i) v[i] = 0;                       // proved
  for (int i = n - 1; i >= 0; i -= blockDim.x) v[i] = 0;       // proved
  for (unsigned i = u; i-- > 0;) v[i] = 0;                     // proved
  for (unsigned i = u - 1; i < u; --i) v[i] = 0;               // proved
  for (std::size_t i = wide - 1; i != SIZE_MAX; --i) v[i] = 0;  // proved
  for (unsigned i = 0; i != u; ++i) v[i] = 0;                  // proved
  for (int i = 0; i != 12; i += 4) v[i] = 0;                   // proved "at most 3 times"
  for (unsigned i = u; i >= 32; i -= 32) v[i] = 0;             // proved
  for (int i = 0; i <= n; ++i) v[i] = 0;                       // strict: unbounded-loop "does not wrap"
  for (int i = 0; i < 100; i += step) v[i] = 0;                // strict: unbounded-loop "step is positive"
  for (int i = n; i > 0; i -= step) v[i] = 0;                  // strict: unbounded-loop "step is positive"
  for (int i = 0; i != n; ++i) v[i] = 0;                       // strict: unbounded-loop "right side"
  for (int i = 0; i < wide; ++i) v[i] = 0;                     // strict: counter-overflow
  for (int left = n; left--;) v[left] = 0;                     // strict: unbounded-loop "right side"
  for (int i = 0; i * i <= n; ++i) v[i] = 0;                   // clean
  for (int t = 0; t * step < n; ++t) v[t] = 0;                 // clean "step is positive"
  for (int i = 0; i < n; i += min(step, n - i)) v[i] = 0;      // clean
  for (int i = 0; i < n; i += threadIdx.x + 1) v[i] = 0;       // clean
  for (int i = 0; i < n; i += max(1, (int)v[i])) v[i] = 0;     // clean
  for (int i = 0; i < n; i += warpSize) v[i] = 0;              // clean "n / 32"
  for (int i = 0; i < ceilf(v[0]); ++i) n += i;                // strict: unbounded-loop "finite"
}

__global__ void never_ending(float* v, int n, unsigned u) {
  for (unsigned i = u; i > 0; i -= 2) v[i] = 0;   // expect: unbounded-loop
  for (int i = 0; i != n; i += 2) v[i] = 0;       // expect: unbounded-loop "pass the value"
  for (int i = 10; i != 5; ++i) v[i] = 0;         // expect: unbounded-loop
  for (int i = 0; i < n; --i) v[0] += i;          // expect: unbounded-loop "wrong direction"
  for (unsigned i = u; i > 0; ++i) v[0] += i;     // expect: unbounded-loop
  for (int i = 0; i < n; i += threadIdx.x) {}     // expect: infinite-loop "threadIdx.x = 0"
  for (int i = 0; i < n; i += blockIdx.x) {}      // expect: infinite-loop "blockIdx.x = 0"
  for (int i = 0, j = 0; i < n; ++j) v[j] = 0;    // expect: infinite-loop "n = 1"
  for (int i = 0; i < n; ++i, ++n) v[i] = 0;      // expect: unbounded-loop
}

__global__ void always_true(float* v, std::size_t n) {
  for (std::size_t i = n; i >= 0; --i) v[i] = 0;  // expect: infinite-loop "no exit"
}

__global__ void to_the_end_of_the_type(float* v) {
  for (int i = 0; i <= INT_MAX; ++i) v[i] = 0;  // expect: infinite-loop
}

__global__ void the_code_says_otherwise(float* v, int n, int step, bool on) {
  for (int i = 0; i < n; i += on ? 1 : 0) v[i] = 0;  // expect: infinite-loop "on = 0"
  if (step <= 0)
    for (int i = 0; i < n; i += step) v[i] = 0;  // expect: infinite-loop "step = 0"
}

__global__ void guarded(float* v, int n, int step) {
  if (step < 1 || step > 1024 || n > 1 << 30) return;
  for (int i = 0; i < n; i += step) v[i] = 0;  // proved
}

__global__ void steps_from_data(const int* lengths, float* v, int n) {
  for (int i = 0; i < n; i += lengths[i]) v[i] = 0;  // expect: unbounded-loop "lengths[i]"
  for (int i = 0; i < n; i += lengths[0]) v[i] = 0;  // expect: unbounded-loop
  const int mine = lengths[threadIdx.x];
  for (int i = 0; i < n; i += mine) v[i] = 0;  // expect: unbounded-loop
  if (mine > 0)
    for (int i = 0; i < n; i += mine) v[i] = 0;  // clean
}

__global__ void nests(float* v, int n) {
  for (int width = 1; width < n; width *= 2)            // clean "log2(n)"
    for (int i = 0; i < n; i += 2 * width) v[i] = 0;    // clean
  for (int width = 0; width < n; ++width)               // clean
    for (int i = 0; i < n; i += width) v[i] = 0;        // expect: infinite-loop
  for (int i = 0; i < n;)                               // clean
    for (int k = 0; k < 4; ++k) v[i++] = 0;             // clean
  for (int i = 0; i < n;)                               // expect: unbounded-loop
    for (int k = 0, end = v[i]; k < end; ++k) ++i;  // clean
  for (int i = 0; i < n; ++i)                           // clean
    while (i < n && v[i] == 0) ++i;                     // clean
  for (int i = 0; i < n; ++i)                           // expect: unbounded-loop
    for (i = 0; i < 4; ++i) v[i] = 0;                   // clean
}

__global__ void deep_nest(float* v, int n) {
  for (int a = 0; a < n; ++a)                        // proved
    for (int b = 0; b < a; ++b)                      // proved
      for (int c = 0; c < b; ++c)                    // proved
        for (int d = 0; d < c; ++d)                  // proved
          for (int e = 0; e < d; ++e) v[a + e] = 0;  // proved
}
