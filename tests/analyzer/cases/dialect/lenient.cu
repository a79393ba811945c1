// What nvcc lets pass and Clang calls an error.
template <class T>
struct Tile {
  template <int n> __device__ int get(int more) { return n + more; }
  template <int n> __device__ int set(int more) { return n * more; }
  template <int n> static __device__ int of(int more) { return n + more; }
};

template <class T>
struct Derived : Tile<T> {
  using Tile<T>::get;
};

#define STEP_OF(tile) (tile)->get<0>(0)
template <class T>
__global__ void no_template_keyword(Tile<T> tile, int* v, int n) {
  for (int i = 0; i < n; i += tile.get<0>(1)) v[i] = 0;     // proved
  for (int i = 0; i < n; i += Tile<T>::of<1>(0)) v[i] = 0;  // proved
  for (int i = 0; i < n; i += Derived<T>{}.get<1>(0)) v[i] = 0;  // proved
  if (v[0]) for (int i = 0; i < n; i += tile.set<0>(1)) v[i] = 0;  // expect: unbounded-loop "no progress"
  if (v[1]) for (int i = 0; i < n; i += STEP_OF(&tile)) v[i] = 0;  // expect: unbounded-loop "no progress"
}

template <class T>
void run(int* v);
template <class T>
void run<T>(int* v) {
  no_template_keyword<T><<<1, 1>>>({}, v, 1);  // clean
}
cudaError_t check(int* v) {
  run<int>(v);
  return cudaGetLastError();
}

template <int n>
__global__ void shadows(int* v) {
  for (int n = 0; n < 4; ++n) v[n] = 0;  // proved
}

__global__ void expressions(int* v, void* bytes, int n) {
  const float half = 0.5F;
  constexpr float quarter = half * half;
  bytes = bytes + 1;
  v[0] = (int)bytes;
  for (int i = 0; i < n; ++i) v[i] = (v > 0) + quarter;  // proved
}

void braces(int* v, unsigned x) {
  expressions<<<{x, (x + 1) / 2}, {32}, 0>>>(v, {}, 1);  // expect: unchecked-launch
}
