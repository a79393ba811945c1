// What --explain says of a kernel's work.
__device__ void clear(float* row, int width) {
  for (int i = 0; i < width; ++i) row[i] = 0;
}

__global__ void triangle(float* v, int steps) {  // clean "work per thread: steps * steps / blockDim.x"
  for (int level = steps; level > 0; --level)
    for (int i = threadIdx.x; i < level; i += blockDim.x) v[i] = 0;
}

__global__ void through_helper(float* v, int rows, int columns) {  // clean "work per thread: rows * columns"
  for (int row = 0; row < rows; ++row) clear(v + row * columns, columns);
  clear(v, rows);
}

__global__ void straight(float* v) { *v = 0; }  // clean "work per thread: constant"
