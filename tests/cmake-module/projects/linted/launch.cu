__global__ void kernel() {}

int main() {
  kernel<<<1, 1>>>();
#ifdef CHECKED
  return cudaGetLastError();
#else
  return 0;
#endif
}
