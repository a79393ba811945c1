// What the guard promises on real hardware, at full size. Each test prints the figure that it checks.
#include <fmt/format.h>

#include "support/shell.hpp"

namespace watchdog::check {
namespace {

using testing::HasSubstr;
using GpuGuard = GpuShellTest;

TEST_F(GpuGuard, TimesKernelsWithinOnePercent) {
  ASSERT_THAT(
      guard("--limit 10s", "scenario kernel:k1:1 kernel:k10:10 kernel:k100:100 kernel:k3000:3000 sync"),
      ExitsWith(0, "pass"));
  for (const int ms : {1, 10, 100, 3000}) {
    const double timed_ms = kernel(fmt::format("k{}", ms))["max_ms"];
    EXPECT_NEAR(timed_ms, ms, ms * 0.01);
    fmt::print("{} ms timed as {:.4f} ms\n", ms, timed_ms);
  }
}

TEST_F(GpuGuard, PassesATenSecondQueue) {
  EXPECT_THAT(guard("--kill-after 500ms", "scenario kernel:step:100:100 copy"),
              ExitsWith(0, "100 launches of 1 kernel"));
}

TEST_F(GpuGuard, PassesAStreamHeldForFiveSeconds) {
  EXPECT_THAT(guard("--kill-after 500ms", "scenario host:5000 kernel:step:1 sync"),
              ExitsWith(0, "1 launch of 1 kernel"));
}

TEST_F(GpuGuard, CountsTenMillionLaunchesInFlatMemory) {
  const Outcome outcome = guard("", "scenario kernel:tiny:0 sync memory kernel:tiny:0:9999999 sync memory");
  ASSERT_THAT(outcome, ExitsWith(0, "10000000 launches of 1 kernel"));
  const double growth_mib = std::stod(outcome.out.substr(outcome.out.find('\n'))) - std::stod(outcome.out);
  EXPECT_LT(growth_mib, 64);
  fmt::print("grew by {:.1f} MiB\n", growth_mib);
}

TEST_F(GpuGuard, TimesThrustAndCublas) {
  ASSERT_THAT(guard("", "runtime_api libraries"), ExitsWith(0, "pass"));
  EXPECT_THAT(report()["kernels"].dump(), HasSubstr("cub::"));
#ifdef WATCHDOG_HAVE_CUBLAS
  EXPECT_THAT(report()["kernels"].dump(), HasSubstr("gemm"));
#endif
}

TEST_F(GpuGuard, TimesEachRoundOfAConditionalGraph) {
  ASSERT_THAT(guard("", "runtime_api conditional-graph"), ExitsWith(0, "pass"));
  EXPECT_EQ(kernel("spin(unsigned long long)")["launches"], 5);
}

TEST_F(GpuGuard, TimesKernelsAcrossADeviceReset) {
  EXPECT_THAT(guard("", "runtime_api reset"), ExitsWith(0, "2 launches"));
}

TEST_F(GpuGuard, EndsAHangWhereverTheRuntimeWaits) {
  for (const std::string call : {"download", "lazy-load", "reset"}) {
    EXPECT_THAT(guard("--kill-after 500ms", "runtime_api hang-before-" + call),
                ExitsWith(124, "spin(unsigned long long) with grid 1 was still running after 5"))
        << call;
  }
}

TEST_F(GpuGuard, NeverPassesALaunchFromAStaticDestructorUnmeasured) {
  EXPECT_THAT(guard("", "runtime_api static-destructor"), ExitsWith(125, "static destructor"));
}

TEST_F(GpuGuard, ReportsErrorsOfTheRuntime) {
  EXPECT_THAT(guard("", "runtime_api crash"), ExitsWith(125, "CUDA error 719 ended crash()"));
  EXPECT_THAT(guard("", "runtime_api refused"),
              ExitsWith(125, "refused 1 launch of spin(unsigned long long)"));
  EXPECT_THAT(guard("", "runtime_api refused-and-read"), ExitsWith(0, "the program read the error"));
  EXPECT_THAT(guard("", "dynamic_parallelism"), ExitsWith(125, "dynamic parallelism"));
}

TEST_F(GpuGuard, ReportsRefusalsAfterManyLaunchesAndForMissingCode) {
  EXPECT_THAT(guard("", "runtime_api refused-late"), ExitsWith(125, "refused 1 launch of spin("));
  if (guard("", "runtime_api foreign").code == 0 && kernel("foreign()")["launches"] == 1)
    GTEST_SKIP() << "this GPU can run it";
  for (const std::string name : {"foreign", "foreign-late"}) {
    EXPECT_THAT(guard("", "runtime_api " + name),
                ExitsWith(125, "with error 209, and the program ignored it"));
  }
}

TEST_F(GpuGuard, TimesAnUnmodifiedPyTorchScript) {
  if (shell("python3 -c 'import torch; assert torch.cuda.is_available()'").code != 0)
    GTEST_SKIP() << "no PyTorch";
  const std::string script = "python3 '" WATCHDOG_TEST_SOURCES "/programs/train.py'";
  const Outcome outcome = guard("", script);
  EXPECT_THAT(outcome, ExitsWith(0, "trained"));
  EXPECT_THAT(report()["kernels"].dump(), HasSubstr("at::native::"));
  fmt::print("{}\n", outcome.err.substr(0, outcome.err.find('\n')));
  EXPECT_THAT(
      guard("", script + " --profile"),
      testing::AnyOf(ExitsWith(125, "CUPTI"), ExitsWith(0, outcome.err.substr(0, outcome.err.find('\n')))));
}

TEST_F(GpuGuard, GivesTheSameVerdictAHundredTimes) {
  const Outcome outcome = shell(R"(for ms in 38 42; do for _ in $(seq 100); do
    watchdog-check run --limit 50ms -- scenario kernel:k:$ms sync 2>/dev/null; echo "$ms ms: exit $?"; done; done | sort | uniq -c | xargs)");
  EXPECT_EQ(outcome.out, "100 38 ms: exit 0 100 42 ms: exit 124\n");
}

TEST_F(GpuGuard, CalibratesAndUsesAnEmulatedLimit) {
  const auto gpu = [&] {
    return nlohmann::json::parse(shell("watchdog-check probe --format json").out)["gpus"][0];
  };
  if (gpu()["watchdog_armed"] != false) GTEST_SKIP() << "this would reset a GPU that has a watchdog";
  EXPECT_THAT(shell("watchdog-check calibrate --max 3s"), ExitsWith(0, "The kernel survived 3 s"));
  for (const int seconds : {3, 1}) {
    ASSERT_THAT(shell(fmt::format("watchdog-check calibrate --emulate {}s", seconds)),
                ExitsWith(0, "emulated"));
    const double measured_ms = gpu()["measured_limit_ms"];
    EXPECT_NEAR(measured_ms, seconds * 1000, seconds * 100);
    fmt::print("{} s measured as {:.0f} ms\n", seconds, measured_ms);
  }
  EXPECT_THAT(
      shell(
          "watchdog-check fixture-setup . && watchdog-check fixture-test . id -- scenario kernel:k:900 sync"),
      ExitsWith(124, "with an emulated watchdog"));
}

}  // namespace
}  // namespace watchdog::check
