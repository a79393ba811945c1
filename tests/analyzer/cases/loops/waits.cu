// Waits on other threads, retries, deadlines and floating-point exits.
#include <cuda/atomic>

__device__ unsigned long long global_timer() {
  unsigned long long now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

__global__ void deadlines(volatile int* flag, long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {}  // proved "deadline"
  const unsigned long long end = global_timer() + 1000000;
  while (*flag == 0 && global_timer() < end) {}  // proved "deadline"
  while (*flag == 0) clock64();                  // expect: unbounded-loop
  while (*flag == 0) {                           // expect: unbounded-loop
    const long long start = clock64();
    if (clock64() - start > cycles) break;
  }
  for (const long long start = clock64(); clock64() - start > cycles;) {}  // expect: unbounded-loop
}

__device__ void exchanges(double* total, int* cell, int* table, int key, int size) {
  auto* bits = reinterpret_cast<unsigned long long*>(total);
  unsigned long long old = *bits, assumed;
  do {  // proved "atomicCAS"
    assumed = old;
    old = atomicCAS(bits, assumed, __double_as_longlong(1 + __longlong_as_double(assumed)));
  } while (assumed != old);
  for (int seen = *cell; key > seen;) {  // proved
    const int before = seen;
    if ((seen = atomicCAS(cell, before, key)) == before) break;
  }
  int guess;
  do guess = *(volatile int*)cell;  // proved
  while (atomicCAS(cell, guess, guess * 2) != guess);
  while (atomicCAS(cell, guess, guess * 2) != guess) {}  // expect: unbounded-loop
  while (atomicCAS(cell, 0, 1) != 0) {}                  // expect: unbounded-loop "spin wait"
  while (atomicExch(cell, 1)) {}                         // expect: unbounded-loop "spin wait"
  while (atomicAdd(cell, 0) < size) {}                   // expect: unbounded-loop "spin wait"
  for (int slot = key % size; atomicCAS(table + slot, 0, key) != 0;) slot = (slot + 1) % size;  // expect: unbounded-loop "probe"
  for (int slot = key & 255; table[slot] != key;) slot = (slot + 1) & 255;                      // expect: unbounded-loop "probe"
}

__device__ void library_atomics(cuda::atomic<int>& cell) {
  int seen = cell.load();
  while (!cell.compare_exchange_weak(seen, seen * 2)) {}  // proved
  while (!cell.compare_exchange_weak(seen, 1)) seen = 0;  // expect: unbounded-loop
  while (cell.load() == 0) {}                             // expect: unbounded-loop "spin wait"
}

__global__ void reals(float* v, float angle, int n) {
  for (float t = 0; t <= 1; t += 0.01f) *v += t;        // proved
  for (float t = 1; t > 0; t -= 0.1) *v += t;           // proved
  for (float x = threadIdx.x; x < 4096; x += blockDim.x) *v += x;  // proved
  for (double x = 0; x < n; x += 0.5) *v += x;          // proved
  for (float size = 1; size > 0.001f; size /= 2) *v += size;  // proved
  for (float x = 0; x < 1e9f; ++x) *v += x;             // expect: unbounded-loop "no longer changes"
  for (float x = 0; x < n; ++x) *v += x;                // expect: unbounded-loop
  for (float t = 0; t != 1; t += 0.1f) *v += t;         // expect: unbounded-loop
  for (float t = 0; t < 1; t -= 0.1f) *v += t;          // expect: unbounded-loop
  while (angle > 3.14f) angle -= 6.28f;                 // expect: unbounded-loop
  for (float x = *v; fabsf(x * x - 2) > 1e-6f;) x = (x + 2 / x) / 2;  // expect: unbounded-loop "convergence"
}

__global__ void until_all_agree(float* v) {
  __shared__ bool changed;
  do {  // expect: unbounded-loop
    changed = false;
    __syncthreads();
    if (threadIdx.x > 0 && v[threadIdx.x] > 1) changed = true;
    __syncthreads();
  } while (changed);
}
