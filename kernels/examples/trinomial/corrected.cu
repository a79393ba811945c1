// faulty.cu with its three faults mended.
#include "pricing.cuh"
#include "watchdog_guard/deadline.cuh"
#include "watchdog_guard/slices.cuh"

__global__ void price_options(const Option* options, float* prices, watchdog_guard::TimeLimit limit) {
  const Option option = options[blockIdx.x];
  float volatility = 0.3f;
  const watchdog_guard::Deadline deadline(limit);
  while (improve_volatility(option, volatility) > tolerance) {
    if (deadline.expired()) break;
  }
  const float price = price_on_tree(option, volatility);
  if (threadIdx.x == 0) prices[blockIdx.x] = price;
}

void price(const Option* options, float* prices, float* results, int count) {
  const watchdog_guard::DeadlineMonitor monitor;
  const auto launch = [&](std::size_t first, std::size_t size) {
    price_options<<<size, threads>>>(options + first, prices + first, monitor.limit(/*ms=*/100));
    WATCHDOG_GUARD_CHECK_LAUNCH();
  };
  WATCHDOG_GUARD_CHECK(watchdog_guard::run_in_slices(count, launch));
  WATCHDOG_GUARD_CHECK(cudaMemcpy(results, prices, count * sizeof(float), cudaMemcpyDeviceToHost));
  if (monitor.missed()) {
    std::fputs("the implied volatility of some option did not converge\n", stderr);
    std::exit(EXIT_FAILURE);
  }
}

int main(int argc, char** argv) { return price_books(argc, argv, price); }
