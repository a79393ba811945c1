// Spellings that nvcc accepts and stock Clang does not. Marks show that the lines keep their numbers.
template <class T>
struct Box {};
template <class T>
int blocks() { return 1; }
struct Stream;
template <class T>
Stream& operator<<(Stream&, T);
template <>
Stream& operator<< <int>(Stream&, int);

__global__ void fill(int* v);
__global__ void fill(int* v) {
  unsigned lane, warp;
  asm volatile("mov.u32 %0, %laneid;" : "=r"(lane));
  asm volatile("st.u32 [%1], %0;" ::"r"(lane) "l"(v));
  asm("mov.u32 %0, %%warpid;" : "=r"(warp));
#pragma unroll 0
  for (int i = lane; i < 64; i += 32) v[i] = 0;  // proved
}

#define UNROLL #pragma unroll
__global__ void unrolled(int* v) {
  UNROLL
  for (int i = 0; i < 4; ++i) v[i] = 0;  // proved
}

void spaced(int* v) {
  fill << <1, 32 >> > (v);  // expect: unchecked-launch
}
void more_spaced(int* v) {
  fill < < < 1, blocks<Box<int>>() > > > (v);  // expect: unchecked-launch
}
void narrowing(int* v, size_t count, int planes) {
  int sizes[planes] = {0};
  const char* text = "<< < stays as it is";
  fill<<<dim3{count}, 32>>>(v);  // expect: unchecked-launch
}
