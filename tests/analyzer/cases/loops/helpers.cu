// Progress and exits that are hidden in helpers, objects, lambdas and templates.
#include <cooperative_groups.h>

#include <cuda/std/array>
#include <initializer_list>
namespace cg = cooperative_groups;

struct Cursor {
  int at, step;
  __device__ Cursor& operator++() { return at += step, *this; }
  __device__ bool operator!=(const Cursor& end) const { return at < end.at; }
  __device__ int operator*() const { return at; }
};
struct Strided {
  int count, step;
  __device__ Strided(int count, int step) : count(count), step(step) {}
  __device__ Cursor begin() const { return {0, step}; }
  __device__ Cursor end() const { return {count, step}; }
};
__device__ void advance(int& i) { ++i; }
__device__ void retreat(int* i) { --*i; }
__device__ int divide_up(int a, int b) { return (a + b - 1) / b; }
__device__ bool is_set(volatile int* flag) { return *flag != 0; }
__device__ int defined_elsewhere(int);
__device__ int next_ticket();

__global__ void through_helpers(float* v, int n, volatile int* flag) {
  for (int i = 0; i < n; advance(i)) v[i] = 0;               // proved
  for (int i = 0; i < n; ++i) retreat(&i);                   // expect: infinite-loop
  for (int i = 0; i < divide_up(n, 4); ++i) v[i] = 0;        // proved
  for (int i = 0; i < defined_elsewhere(n); ++i) v[i] = 0;   // proved
  for (int i = 0; i < next_ticket(); ++i) v[i] = 0;          // expect: unbounded-loop
  do {} while (next_ticket() != next_ticket());              // expect: unbounded-loop
  while (!is_set(flag)) {}                                   // expect: unbounded-loop "spin wait"
  for (int i : Strided(n, blockDim.x)) v[i] = 0;             // clean
  for (int i : Strided(n, threadIdx.x)) v[i] = 0;            // expect: infinite-loop
  for (int i : {1, 2, 4}) v[i] = 0;                          // proved "at most 3 times"
  for (int i : cuda::std::array<int, 2>{n, n}) v[i] = 0;     // proved
}

__global__ void through_lambdas(float* v, int n) {
  int i = 0;
  const auto step = [&] { ++i; };
  const auto reset = [&] { i = 0; };
  const auto more = [&] { return i < n; };
  const auto stale = [=] { return i < n; };
  while (more()) step();        // proved
  for (i = 0; i < n; ++i) reset();   // expect: infinite-loop
  while (stale()) step();       // expect: infinite-loop
  const auto fill = [&](auto value) {
    for (int k = 0; k < n; ++k) v[k] = value;  // proved
  };
  fill(1);
}

__global__ void groups(float* v, int n, volatile int* flag) {
  const cg::grid_group grid = cg::this_grid();
  const cg::thread_block block = cg::this_thread_block();
  const auto tile = cg::tiled_partition<16>(block);
  for (long i = grid.thread_rank(); i < n; i += grid.size()) v[i] = 0;            // proved
  for (int i = tile.meta_group_rank(); i < n; i += tile.meta_group_size()) v[i] = 0;  // clean
  for (int i = tile.size() / 2; i > 0; i /= 2) v[i] = tile.shfl_down(v[0], i);    // proved
  for (int i = 0; i < n; i += block.thread_rank()) block.sync();                  // expect: unbounded-loop
  for (int i = 0; tile.any(i < n); i += tile.size()) v[0] = 0;                    // clean
  while (__any_sync(~0u, *flag == 0)) {}                                          // expect: unbounded-loop
}

template <int Step>
__global__ void instantiated(float* v, int n) {
  for (int i = 0; i < n; i += Step) v[i] = 0;  // expect: infinite-loop "instantiated<0>"
  for (int i = 0; i < Step; ++i) v[i] = 0;     // proved
  if constexpr (Step < 0)
    while (v[n] != 0) n = v[n];  // expect: unbounded-loop
}
template __global__ void instantiated<4>(float*, int);
template __global__ void instantiated<0>(float*, int);

template <class T, class Index, class Group, int Radix>
__device__ void never_instantiated(T* v, Index n, Group group, T tolerance) {
  for (Index i = group.thread_rank(); i < n; i += group.size()) v[i] = 0;  // clean
  for (int i = blockIdx.x; i < n; i += gridDim.x) v[i] = 0;                // clean
  for (int i = 0; i < T::size; i += sizeof(T)) v[i] = 0;                   // clean
  for (int s = 1; s < n; s *= Radix) v[s] = 0;                             // clean
  for (Index i = 0; i < n; advance(i)) v[i] = 0;                           // clean
  for (auto& each : group) each = 0;                                       // clean
  for (T error = v[0]; error > tolerance;) error = v[0] - error * error;   // expect: unbounded-loop
}

constexpr int collatz(int x) {
  while (x != 1) x = x % 2 ? 3 * x + 1 : x / 2;  // expect: infinite-loop
  return x;
}
constexpr int host_only(int x) {
  while (x != 1) x = x % 2 ? 3 * x + 1 : x / 2;
  return x;
}
__global__ void calls_constexpr(int* v) { v[0] = collatz(v[1]); }

void host_code(volatile int* flag) {
  while (*flag == 0) {}
  [[maybe_unused]] const auto on_device = [=] __device__ {
    while (*flag == 0) {}  // expect: unbounded-loop
  };
}

template <int width>
__device__ int rounds_for(int n);

__device__ void bound_from_an_instantiation(int* v, int n) {
  const int rounds = rounds_for<4>(n);
  for (int i = 0; i < rounds; ++i) v[i] = 0;  // clean "rounds_for(n) times"
}
