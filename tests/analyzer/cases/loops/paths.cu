// Every way round a loop has to make progress, however its exits are written.
#include <cassert>

__global__ void caps(volatile int* flag, int limit) {
  for (int i = 0; *flag == 0; ++i)  // proved
    if (i == 1000) break;
  for (int i = 0; *flag == 0; ++i)  // proved
    if (i > 1000) __trap();
  int tries = 0;
  while (*flag == 0 && tries++ < limit) {}  // proved
  while (*flag == 0 || tries++ < limit) {}  // expect: unbounded-loop "spin wait"
  int left = 100;
  do {  // proved
    if (*flag) return;
  } while (--left);
  for (int i = 0; *flag == 0; ++i)  // expect: unbounded-loop
    if (i > 1000) i = 0;
  for (int i = 0; *flag == 0; ++i)  // expect: unbounded-loop
    if (i > 1000 && limit) break;
  for (int i = 0; *flag == 0; ++i)  // expect: unbounded-loop
    switch (i) {
      case 1000:
        break;
    }
  bool done = false;
  for (int i = 0; !done; ++i) done = *flag || i >= limit;  // clean
}

__global__ void two_cursors(const int* a, const int* b, int* out, int n, int m) {
  int i = 0, j = 0;
  while (i < n && j < m) *out++ = a[i] < b[j] ? a[i++] : b[j++];  // proved
  for (i = j = 0; i < n || j < m;) {  // proved
    if (j >= m || (i < n && a[i] < b[j])) ++i;
    else ++j;
  }
  for (i = j = 0; i < n && j < m;) {  // expect: unbounded-loop
    if (a[i] < b[j]) ++i;
    else if (a[i] > b[j]) ++j;
  }
  for (int row = 0, column = 0; row < n;) {  // clean
    if (column < m) ++column;
    else column = 0, ++row;
  }
}

__global__ void skipped(const int* kind, int n) {
  int i = 0;
  while (i < n) {  // expect: unbounded-loop "this test is true"
    if (kind[i] < 0) continue;
    ++i;
  }
  for (i = 0; i < n;) {  // clean
    switch (kind[i]) {
      case 0:
        ++i;
        [[fallthrough]];
      case 1:
        ++i;
        continue;
      default:
        i += 4;
    }
  }
  for (i = 0; i < n;) {  // expect: unbounded-loop
    switch (kind[i]) {
      case 0:
        ++i;
        break;
      case 1:
        i += 2;
    }
  }
}

__device__ int searches(const float* v, int n, float key) {
  int low = 0, high = n - 1;
  while (low <= high) {  // clean "log2"
    const int middle = (low + high) / 2;
    if (v[middle] == key) return middle;
    if (v[middle] < key) low = middle + 1;
    else high = middle - 1;
  }
  for (low = 0, high = n; high - low > 1;) {  // clean
    const int middle = (low + high) >> 1;
    if (v[middle] <= key) low = middle;
    else high = middle;
  }
  for (low = 0, high = n; low < high;) {  // clean
    const int middle = (low + high + 1) / 2;
    if (v[middle] <= key) low = middle;
    else high = middle - 1;
  }
  for (int count = n; count > 0;) {  // clean
    const int half = count / 2;
    count = v[half] < key ? count - half - 1 : half;
  }
  for (int at = 0; 2 * at + 1 < n;) at = 2 * at + 1 + (v[at] < key);  // clean
  for (int at = n; at > 0 && v[at] < key;) at = (at - 1) / 2;         // clean
  while (v[low] < key) ++low;                                         // expect: unbounded-loop "probe"
  return low;
}

__device__ int gcd(int a, int b) {
  while (b != 0) {  // clean
    const int rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

__global__ void gotos(volatile int* flag, int* v, int n) {
  int i = 0;
next:
  v[i] = 0;
  if (++i < n) goto next;  // clean
again:
  if (*flag == 0) goto again;  // expect: unbounded-loop "spin wait"
  for (int k = 0;; ++k)        // clean
    if (k >= n) goto out;
out:
  for (int k = 0; k < n;) {  // expect: unbounded-loop
    if (v[k]) goto skip;
    ++k;
  skip:;
  }
}

__global__ void side_entry(int* v, int n) {
  switch (n % 2) {
    case 0:
      do {  // expect: unbounded-loop "unproved"
        *v++ = 0;
        case 1:
          *v++ = 0;
      } while (*v);
  }
}

#define FOR_EACH(i, n) for (int i = 0; i < (n); ++i)
#define WAIT(flag) while (*(flag) == 0)

__global__ void by_macro(volatile int* flag, int n) {
  FOR_EACH(i, n) flag[i] = 0;  // proved
  WAIT(flag) {}                // expect: unbounded-loop
  if (sizeof(int) == 2) WAIT(flag) {}  // clean "never reached"
}

#define TEN_TIMES(code) code code code code code code code code code code
__global__ void a_hundred_branches(int* v, int n) {
  for (int i = 0; i < n; ++i) { TEN_TIMES(TEN_TIMES(if (v[i] == 0) ++i;)) }  // clean
  for (int i = 0; i < n;) { TEN_TIMES(if (v[i] == 0) ++i;) }                 // expect: unbounded-loop
}
