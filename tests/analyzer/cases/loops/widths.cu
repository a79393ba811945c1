// Counters that are too narrow, and shifts and bit tricks in their real widths.
#include <cstddef>
#include <cstdint>

__global__ void narrow(float* v, int n, std::uint8_t few, short some) {
  for (std::uint8_t i = 0; i < n; ++i) v[i] = 0;         // expect: counter-overflow "unsigned 8-bit counter 'i'"
  for (short i = 0; i < n; ++i) v[i] = 0;                // expect: counter-overflow "against 'n'"
  for (std::uint8_t i = 0; i < few; ++i) v[i] = 0;       // proved
  for (std::uint8_t i = 0; i <= few; ++i) v[i] = 0;      // strict: unbounded-loop
  for (short i = 0; i < some; i += 2) v[i] = 0;          // clean
  for (short i = 0; i < blockDim.x; ++i) v[i] = 0;       // proved
  for (std::uint8_t i = 1; i != 0; ++i) v[i] = 0;        // proved
  for (std::uint8_t i = 0; i < 255; i += 2) v[i] = 0;    // expect: infinite-loop "every 128 rounds"
  if (n <= 255)
    for (std::uint8_t i = 0; i < n; ++i) v[i] = 0;       // proved
}

__global__ void past_the_type(float* v) {
  for (std::uint8_t i = 0; i < 256; ++i) v[i] = 0;  // expect: infinite-loop
}

__global__ void grid_strides(float* v, std::size_t count, long long signed_count, int n) {
  const unsigned first = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned stride = gridDim.x * blockDim.x;
  for (unsigned i = first; i < count; i += stride) v[i] = 0;         // expect: counter-overflow
  for (int i = first; i < count; i += stride) v[i] = 0;              // expect: counter-overflow
  for (int i = first; i < signed_count; i += stride) v[i] = 0;       // expect: counter-overflow
  for (std::size_t i = first; i < count; i += stride) v[i] = 0;      // clean
  for (int i = first; i < std::size_t(n); i += stride) v[i] = 0;     // clean
  for (int i = first; i < n * n; i += stride) v[i] = 0;              // clean
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) v[i] = 0;  // strict: counter-overflow
}

__global__ void shifts(float* v, int n, unsigned u, std::size_t wide, int start) {
  for (unsigned s = 1; s < wide; s <<= 1) v[s] = 0;           // expect: counter-overflow
  for (int k = 0; (1u << k) < wide; ++k) v[k] = 0;            // expect: counter-overflow
  for (unsigned s = 1; s <= 0x80000000u; s <<= 1) v[s] = 0;   // expect: infinite-loop "s = 0"
  for (int k = 0; (1 << k) < n; ++k) v[k] = 0;                // clean
  for (int k = 0; (u >> k) > 0; ++k) v[k] = 0;                // clean
  for (unsigned s = 1; s; s <<= 1) v[s] = 0;                  // proved
  for (int s = 1; s != 0; s <<= 1) v[0] += s;                 // proved
  for (int s = 16; s > 0; s /= 2) v[s] = 0;                   // proved "at most 5 times"
  for (int s = 1; s < 32; s *= 2) v[s] = 0;                   // proved "at most 5 times"
  for (int s = start; s < n; s *= 2) v[s] = 0;                // clean "step is positive"
  for (int s = threadIdx.x; s < n; s *= 2) v[s] = 0;          // expect: infinite-loop
  for (int s = 1; s < n; s *= start) v[s] = 0;                // expect: infinite-loop "start = 1"
  for (int rest = n; rest; rest /= 10) v[0] += 1;             // proved
  for (int rest = n; rest; rest >>= 1) v[0] += 1;             // expect: infinite-loop "n = -1"
  for (int s = n; s > 1; s = (s + 1) / 2) v[s] = 0;           // clean
  for (int s = n; s > 0; s = (s + 1) / 2) v[s] = 0;           // expect: infinite-loop "s = 1"
}

__global__ void bits(int* v, unsigned mask, int signed_mask, unsigned long long long_mask, int n, int at) {
  for (unsigned m = mask; m; m &= m - 1) ++*v;                        // proved
  for (int m = signed_mask; m; m &= m - 1) ++*v;                      // clean
  for (unsigned m = mask; m; m ^= 1u << (__ffs(m) - 1)) ++*v;         // proved
  for (unsigned m = mask; m; m &= ~(1u << (31 - __clz(m)))) ++*v;     // proved
  for (unsigned m = mask; m; m -= m & -m) ++*v;                       // proved
  for (auto m = long_mask; m; m &= ~(1ull << (__ffsll(m) - 1))) ++*v;  // proved
  for (unsigned m = mask; m; m = (m - 1) & mask) ++*v;                // proved
  for (int i = at; i > 0; i -= i & -i) v[i] = 0;                      // clean
  for (int i = at; i <= n; i += i & -i) v[i] = 0;                     // clean
  for (unsigned m = mask; m; m &= m + 1) ++*v;                        // expect: infinite-loop
  for (unsigned x = mask; x < n; x = x * 1664525u + 1013904223u) ++*v;  // expect: unbounded-loop
}
