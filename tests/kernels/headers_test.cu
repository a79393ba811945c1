#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "watchdog_guard/check.cuh"
#include "watchdog_guard/deadline.cuh"
#include "watchdog_guard/slices.cuh"

namespace watchdog_guard {
namespace {

__global__ void count_visits(unsigned* visits, std::size_t first, std::size_t count) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count) ++visits[first + index];
}

__global__ void wait_for_flag(const volatile int* flag, TimeLimit limit) {
  const Deadline deadline(limit);
  while (*flag == 0 && !deadline.expired()) {
  }
}

/// A GPU that works in waves, on items whose cost drifts by up to a factor of two.
TEST(SliceSizer, StaysUnderTheTargetWithoutManySlices) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    const auto between = [&](double low, double high) {
      return std::uniform_real_distribution<>(low, high)(random);
    };
    const double wave = std::floor(between(10, 100000));
    const double wave_ms = between(0.01, 10);
    const double drift = between(-0.5, 1);
    const auto total = static_cast<std::size_t>(10000 / wave_ms * wave);
    SliceSizer sizer(200, 8);
    int slices = 0;
    for (std::size_t first = 0; first < total; ++slices) {
      const std::size_t count = sizer.next();
      const double ms = std::ceil(count / wave) * wave_ms * (1 + drift * first / total);
      ASSERT_LE(ms, 200) << "seed " << seed;
      ASSERT_EQ(count % 8, 0);
      sizer.record(count, ms);
      first += count;
    }
    EXPECT_LT(slices, 130) << "seed " << seed;
  }
}

TEST(SliceSizer, KeepsGoingWhenOneUnitIsTooSlowOrTakesNoTime) {
  SliceSizer sizer(200, 4);
  sizer.record(4, 0);
  EXPECT_EQ(sizer.next(), 16);
  sizer.record(16, 5000);
  EXPECT_EQ(sizer.next(), 4);
}

TEST(Slices, RefuseImpossibleOptions) {
  const auto launch = [](std::size_t, std::size_t) { FAIL(); };
  EXPECT_EQ(run_in_slices(10, launch, {0}), cudaErrorInvalidValue);
  EXPECT_EQ(run_in_slices(10, launch, {200, 0}), cudaErrorInvalidValue);
}

TEST(Check, NamesTheCallAndTheWatchdog) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(WATCHDOG_GUARD_CHECK(cudaErrorLaunchTimeout), testing::ExitedWithCode(EXIT_FAILURE),
              "headers_test.cu:[0-9]+: cudaErrorLaunchTimeout failed.*watchdog");
}

class GpuHeaders : public testing::Test {
 protected:
  static constexpr std::size_t size = 1000003;

  void SetUp() override {
    int count = 0;
    if (cudaGetDeviceCount(&count) != cudaSuccess || count == 0) GTEST_SKIP() << "no GPU";
    WATCHDOG_GUARD_CHECK(cudaMalloc(&zeros, size * sizeof *zeros));
    WATCHDOG_GUARD_CHECK(cudaMemset(zeros, 0, size * sizeof *zeros));
  }

  unsigned* zeros = nullptr;
};

TEST_F(GpuHeaders, SlicesVisitEachItemOnce) {
  const auto launch = [&](std::size_t first, std::size_t count) {
    count_visits<<<(count + 255) / 256, 256>>>(zeros, first, count);
  };
  ASSERT_EQ(run_in_slices(size, launch, {200, 256}), cudaSuccess);
  std::vector<unsigned> visits(size);
  WATCHDOG_GUARD_CHECK(cudaMemcpy(visits.data(), zeros, size * sizeof *zeros, cudaMemcpyDeviceToHost));
  EXPECT_EQ(visits, std::vector<unsigned>(size, 1));
}

TEST_F(GpuHeaders, SlicesStopAtARefusedLaunch) {
  int launches = 0;
  const auto launch = [&](std::size_t first, std::size_t count) {
    count_visits<<<1, ++launches == 2 ? 2048 : 1>>>(zeros, first, count);
  };
  EXPECT_NE(run_in_slices(size, launch), cudaSuccess);
  EXPECT_EQ(launches, 2);
}

TEST_F(GpuHeaders, DeadlineEndsASpinAndTellsTheHost) {
  DeadlineMonitor monitor;
  const auto missed = [&] {
    monitor.reset();
    wait_for_flag<<<4, 64>>>(reinterpret_cast<int*>(zeros), monitor.limit(50));
    WATCHDOG_GUARD_CHECK_LAUNCH();
    WATCHDOG_GUARD_CHECK(cudaDeviceSynchronize());
    return monitor.missed();
  };
  EXPECT_TRUE(missed());
  WATCHDOG_GUARD_CHECK(cudaMemset(zeros, 1, sizeof *zeros));
  EXPECT_FALSE(missed());
}

}  // namespace
}  // namespace watchdog_guard
