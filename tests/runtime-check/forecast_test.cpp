#include "report/forecast.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace watchdog::check {
namespace {

TEST(Forecast, FollowsALineOrAPowerLaw) {
  EXPECT_EQ(forecast_blocks({{100, 15}, {200, 25}, {400, 45}}, 1605), 16'000);
  EXPECT_EQ(forecast_blocks({{10, 1}, {20, 4}, {40, 16}}, 1600), 400);
}

TEST(Forecast, LeavesOutSizesThatDoNotFillTheGpu) {
  EXPECT_EQ(forecast_blocks({{1, 5}, {8, 5}, {64, 5}, {1000, 10}, {2000, 20}, {4000, 40}}, 1600), 160'000);
}

TEST(Forecast, SaysNothingWhenTheDataDoesNotFit) {
  const TimesBySize cases[] = {{{100, 10}, {200, 20}},                          // too few
                               {{100, 10}, {200, 10}, {400, 10}},               // flat
                               {{100, 40}, {200, 20}, {400, 10}},               // falling
                               {{100, 10}, {200, 90}, {400, 35}, {800, 200}},   // something else decides
                               {{100, 10}, {101, 10.1}, {102, 10.2}},           // too close together
                               {{100, 10}, {400, 20}, {1600, 40}, {6400, 80}},  // flattening
                               {{100, 0.1}, {200, 0.2}, {400, 0.4}}};           // too far from the budget
  for (const auto& times : cases)
    EXPECT_EQ(forecast_blocks(times, 1600), std::nullopt) << testing::PrintToString(times);
}

TEST(Forecast, IsWithinFifteenPercentUnderNoiseAndWaves) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    const auto between = [&](double low, double high) {
      return std::uniform_real_distribution(low, high)(random);
    };
    const double wave = between(40, 500);
    const double wave_ms = between(1, 5);
    TimesBySize times;
    for (std::uint64_t blocks = 20'000; blocks <= 160'000; blocks *= 2) {
      times[blocks] = std::ceil(static_cast<double>(blocks) / wave) * wave_ms * between(0.99, 1.01);
    }
    const double budget_ms = 20 * times.rbegin()->second;
    const auto forecast = static_cast<double>(forecast_blocks(times, budget_ms).value_or(0));
    EXPECT_NEAR(forecast / (budget_ms / wave_ms * wave), 1, 0.15) << "seed " << seed;
  }
}

}  // namespace
}  // namespace watchdog::check
