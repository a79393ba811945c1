// A kernel that launches another, which CUPTI does not time.
__global__ void child() {}
__global__ void parent() { child<<<1, 1>>>(); }

int main() {
  parent<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
