// Texture references and the cudaThread functions, which current toolkits have removed.
texture<float, 2, cudaReadModeElementType> heights;
texture<uchar4, 1, cudaReadModeNormalizedFloat> colors;

__global__ void climb(float* v) {
  v[1] = tex1Dfetch(colors, 0).w + __shfl_down(v[0], 1);
  while (tex2D(heights, v[0], 0.f) < 1) v[0] *= 1.5f;  // expect: unbounded-loop
}

int run(float* v, cudaArray* array) {
  heights.filterMode = cudaFilterModeLinear;
  cudaBindTextureToArray(heights, array);
  cudaBindTexture(0, colors, v, 16);
  climb<<<1, 1>>>(v);  // expect: sync-only-check
  return cudaThreadSynchronize() == cudaSuccess ? 0 : 1;
}
