// Loops whose measure shows only once a formula is seen through.
using Mask = unsigned long long;

__device__ int euclid(int a, int b) {
  while (b != 0) {  // proved
    const int quotient = a / b;
    const int rest = a - quotient * b;
    a = b;
    b = rest;
  }
  return a;
}

__device__ int wrong_sign(int a, int b) {
  while (b != 0) {  // expect: infinite-loop
    const int rest = a + a / b * b;
    a = b;
    b = rest;
  }
  return a;
}

__device__ long by_width(const float* keys, long n, float key) {
  long low = 0, high = n - 1, width = high - low;
  while (width > 1) {  // proved
    const long middle = low + width / 2;
    if (keys[middle] > key) high = middle; else low = middle;
    width = high - low;
  }
  return low;
}

__device__ int by_middle(const int* keys, int n, int key) {
  int low = 0, high = n, middle = (low + high) / 2;
  while (low < high) {  // clean
    if (keys[middle] < key) low = middle + 1; else high = middle;
    middle = (low + high) / 2;
  }
  return low;
}

__device__ int stays_at_the_middle(const int* keys, int n, int key) {
  int low = 0, high = n, middle = (low + high) / 2;
  while (low < high) {  // expect: unbounded-loop
    if (keys[middle] < key) low = middle; else high = middle;
    middle = (low + high) / 2;
  }
  return low;
}

__device__ int middle_of_old_ends(const int* keys, int n, int key) {
  int low = 0, high = n, middle = (low + high) / 2;
  while (low < high) {  // expect: unbounded-loop
    const int stale = (low + high) / 2;
    if (keys[middle] < key) low = middle + 1; else high = middle;
    middle = stale;
  }
  return low;
}

__global__ void top_bits(Mask a, Mask b, Mask c, Mask d, Mask e) {
  while (a) a ^= Mask{1} << (63 - __clzll(a));     // proved
  while (b) b &= ~(Mask{1} << (63 - __clzll(b)));  // proved
  while (c) c -= Mask{1} << (63 - __clzll(c));     // proved
  while (d) d &= ~(Mask{1} << (63 - __clzll(e)));  // expect: unbounded-loop
}

__global__ void work_queue(int* next, int* out, int n) {
  for (int i = atomicAdd(next, 1); i < n; i = atomicAdd(next, 1)) out[i] = 0;  // expect: unbounded-loop "draws numbers"
}
