// What both forms of the example share: the pricing of one option, and the program round it.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "watchdog_guard/check.cuh"

constexpr int steps = 2500;
constexpr int threads = 256;
constexpr float rate = 0.03f;
constexpr float tolerance = 1e-3f;

/// An American put. Its volatility is implied by the quote of its European twin.
struct Option {
  float spot;
  float strike;
  float years;
  float european_quote;
};

/// One Newton step on the Black-Scholes price. Returns how far that price was from the quote.
__device__ inline float improve_volatility(const Option& option, float& volatility) {
  const float spread = volatility * sqrtf(option.years);
  const float d1 = (logf(option.spot / option.strike) + rate * option.years) / spread + spread / 2;
  const float price =
      option.strike * expf(-rate * option.years) * normcdff(spread - d1) - option.spot * normcdff(-d1);
  const float vega = option.spot * sqrtf(option.years) * 0.39894228f * expf(-d1 * d1 / 2);
  volatility -= (price - option.european_quote) / vega;
  return fabsf(price - option.european_quote);
}

/// The whole block walks back through a trinomial tree.
__device__ inline float price_on_tree(const Option& option, float volatility) {
  __shared__ float values[2][2 * steps + 1];
  const float dt = option.years / steps;
  const float jump = volatility * sqrtf(3 * dt);
  const float drift = (rate - volatility * volatility / 2) * dt / (2 * jump);
  const float discount = expf(-rate * dt);
  const auto exercise = [&](int node, int step) {
    return option.strike - option.spot * __expf(jump * (node - step));
  };

  for (int node = threadIdx.x; node <= 2 * steps; node += threads)
    values[steps % 2][node] = fmaxf(exercise(node, steps), 0);
  for (int step = steps - 1; step >= 0; --step) {
    __syncthreads();
    const float* later = values[(step + 1) % 2];
    for (int node = threadIdx.x; node <= 2 * step; node += threads) {
      const float held =
          (1.f / 6 - drift) * later[node] + 2.f / 3 * later[node + 1] + (1.f / 6 + drift) * later[node + 2];
      values[step % 2][node] = fmaxf(discount * held, exercise(node, step));
    }
  }
  __syncthreads();
  return values[0][0];
}

/// Prices as many options as each argument says. `price` fills `prices` on the device and `results` here.
inline int price_books(int argc, char** argv,
                       void (*price)(const Option* options, float* prices, float* results, int count)) {
  for (int argument = 1; argument < argc; ++argument) {
    const int count = std::atoi(argv[argument]);
    if (count <= 0) break;
    std::vector<Option> book(count);
    for (int i = 0; i < count; ++i) book[i] = {100, 95.f + i % 11, 1, 6.f + i % 5};
    std::vector<float> results(count);

    Option* options = nullptr;
    float* prices = nullptr;
    WATCHDOG_GUARD_CHECK(cudaMalloc(&options, count * sizeof(Option)));
    WATCHDOG_GUARD_CHECK(cudaMalloc(&prices, count * sizeof(float)));
    WATCHDOG_GUARD_CHECK(cudaMemcpy(options, book.data(), count * sizeof(Option), cudaMemcpyHostToDevice));
    price(options, prices, results.data(), count);
    cudaFree(options);
    cudaFree(prices);

    double total = 0;
    for (const float result : results) total += result;
    std::printf("%d options, mean price %.4f\n", count, total / count);
    if (argument == argc - 1) return 0;
  }
  std::fprintf(stderr, "usage: %s NUMBER_OF_OPTIONS...\n", argv[0]);
  return 2;
}
