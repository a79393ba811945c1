// Works on a headless card. On one that drives a display it has three faults.
#include "pricing.cuh"

__global__ void price_options(const Option* options, float* prices) {
  const Option option = options[blockIdx.x];
  float volatility = 0.3f;
  // Fault 1: for some quotes Newton's method never settles.
  while (improve_volatility(option, volatility) > tolerance) {
  }
  const float price = price_on_tree(option, volatility);
  if (threadIdx.x == 0) prices[blockIdx.x] = price;
}

void price(const Option* options, float* prices, float* results, int count) {
  // Fault 2: one launch for the whole book, however large.
  // Fault 3: nothing is checked, so a refused or reset launch just gives wrong prices.
  price_options<<<count, threads>>>(options, prices);
  cudaMemcpy(results, prices, count * sizeof(float), cudaMemcpyDeviceToHost);
}

int main(int argc, char** argv) { return price_books(argc, argv, price); }
