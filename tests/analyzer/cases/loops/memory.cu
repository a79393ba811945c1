// Counters and bounds that live in memory, or that something else can reach.
struct Shape {
  int size, stride;
  float* data;
};
struct Link {
  Link* next;
  int value;
};
__constant__ Shape shape;
__device__ int global_count;
__device__ void elsewhere(int*);
__device__ void elsewhere_by_reference(int&);

__global__ void bounds(int* sizes, int* out, Shape* shapes, volatile int* moving) {
  for (int i = 0; i < sizes[0]; ++i) out[i] = 0;             // proved "no other thread"
  for (int i = 0; i < sizes[0]; ++i) sizes[i] += 2;          // expect: unbounded-loop
  for (int i = 0; i < shapes->size; ++i) shapes->data[i] = 0;  // proved
  for (int i = 0; i < shapes->size; ++i) shapes->stride = i;   // proved
  for (int i = 0; i < shapes->size; ++i) ++shapes->size;     // expect: unbounded-loop
  for (int i = 0; i < shape.size; i += shape.stride) out[i] = 0;  // clean
  for (int i = 0; i < *moving; ++i) out[i] = 0;              // expect: unbounded-loop
  for (int i = 0; i < global_count; ++i) out[i] = 0;         // proved
  for (int i = 0; i < global_count; ++i) atomicAdd(&global_count, 1);  // expect: unbounded-loop
  for (int i = 0; i < __ldg(sizes); ++i) out[i] = 0;         // proved
  __shared__ int count;
  if (threadIdx.x == 0) count = sizes[1];
  __syncthreads();
  for (int i = 0; i < count; ++i) __syncthreads();  // proved
  for (count = 0; count < 10; ++count) {}           // expect: unbounded-loop
}

__global__ void aliases(int** slots, int n) {
  for (int i = 0; i < n; ++i) elsewhere(&i);              // expect: unbounded-loop
  for (int i = 0; i < n; ++i) elsewhere_by_reference(i);  // expect: unbounded-loop
  int a = 0, &same = a;
  while (a < n) ++same;                       // proved
  for (a = 0; a < n; ++a) same = 0;           // expect: infinite-loop
  int b = 0, *pointer = &b;
  for (; b < n; ++b) --*pointer;              // expect: infinite-loop
  int c = 0;
  slots[0] = &c;
  for (; c < n; ++c) *slots[1] = 0;           // expect: unbounded-loop
  int d = 0, e = 0, *either = n > 5 ? &d : &e;
  for (; d < n; ++d) *either = 0;             // expect: unbounded-loop
  for (int i = 0; i < n; ++i) *slots[i] = 0;  // proved
  for (int i = 0, j = 0; i < n; ++i) (*slots ? i : j) = 0;  // expect: unbounded-loop
  for (volatile int i = 0; i < n; i = i + 1) {}  // proved
  union {
    int count;
    float real;
  } mixed{0};
  for (; mixed.count < n; ++mixed.count) mixed.real = 0;  // expect: unbounded-loop
  int cursor[2] = {0, 0};
  for (; cursor[0] < n; ++cursor[0]) cursor[1] = 0;      // proved
  for (; cursor[1] < n; ++cursor[1]) cursor[n % 2] = 0;  // expect: unbounded-loop
}

__device__ void pointers(const char* text, const char* end, Link* list, const int* parent, float* v, int n) {
  for (const char* p = text; p < end; p += 4) ++*v;   // proved
  for (float* p = v; p != v + n; ++p) *p = 0;         // clean
  for (float* p = v + n; p-- > v;) *p = 0;            // proved
  for (const char* p = text; *p; ++p) ++*v;           // expect: unbounded-loop "probe"
  for (Link* at = list; at; at = at->next) ++*v;      // expect: unbounded-loop "pointer chase"
  while (parent[n] != n) n = parent[n];               // expect: unbounded-loop "pointer chase"
  for (int hops = 0; list && hops < 64; ++hops) list = list->next;  // proved
  float local[8];
  for (float* p = local; p != local + 8; ++p) *p = 0;  // proved "at most 8 times"
  for (float& each : local) each = 1;                  // proved "at most 8 times"
}

struct Reader {
  int position, size;
  __device__ void skip_all() {
    while (position < size) ++position;  // proved
  }
  __device__ void skip_some(const int* lengths) {
    while (position < size) position += lengths[position];  // expect: unbounded-loop
  }
};
