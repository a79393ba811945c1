// The tracer, end to end. Each case runs on the fake GPU and on a real one, which keeps the fake honest.
#include <fmt/format.h>

#include "support/shell.hpp"

namespace watchdog::check {
namespace {

class Tracing : public ShellTest, public testing::WithParamInterface<Backend> {
 protected:
  Tracing() : ShellTest(GetParam()) {}

  /// `steps` has a `stamp` just before a kernel `hang` with 7 blocks starts to run.
  void expect_named_and_ended(const std::string& steps) {
    const Outcome outcome = guard("--kill-after 500ms", "scenario " + steps);
    ASSERT_THAT(outcome, ExitsWith(124, "hang with grid 7 was still running after"));
    EXPECT_EQ(report()["verdict"], "killed");
    EXPECT_EQ(kernel("hang")["unfinished"], true);
    const double late_ms = outcome.ended_ms - std::stod(outcome.out) - 500;
    EXPECT_GE(late_ms, 0);
    if (!on_gpu()) return;
    EXPECT_LT(late_ms, 1000);
    fmt::print("ended {:.0f} ms after --kill-after\n", late_ms);
  }

  /// `steps` takes well over --kill-after, in kernels `step` that are all far shorter.
  void expect_left_alone(const std::string& steps, int launches) {
    ASSERT_THAT(guard("--kill-after 700ms", "scenario " + steps), ExitsWith(0, "pass"));
    EXPECT_EQ(kernel("step")["launches"], launches);
  }
};

INSTANTIATE_TEST_SUITE_P(Fake, Tracing, testing::Values(Backend::fake), [](const auto&) { return "fake"; });
INSTANTIATE_TEST_SUITE_P(Gpu, Tracing, testing::Values(Backend::gpu), [](const auto&) { return "gpu"; });

TEST_P(Tracing, TimesAndNamesEachKernel) {
  ASSERT_THAT(guard("", "scenario kernel:_Z5solveIfEvPT_:50:2:3 kernel:f:10 sync"),
              ExitsWith(0, "3 launches of 2 kernels"));
  const auto solve = kernel("void solve<float>(float*)");
  EXPECT_EQ(solve["launches"], 2);
  EXPECT_NEAR(solve["max_ms"].get<double>(), 50, 0.5);
  EXPECT_EQ(solve["grid"], nlohmann::json({3, 1, 1}));
  EXPECT_EQ(report()["kernels"][1]["name"], "f");
}

TEST_P(Tracing, FailsAKernelOverTheBudget) {
  EXPECT_THAT(guard("--limit 200ms", "scenario kernel:slow:170 sync"),
              ExitsWith(124, "slow with grid 1 took 170 ms, over the budget of 160 ms for this limit"));
  EXPECT_THAT(guard("--limit 200ms", "scenario kernel:slow:150 sync"),
              ExitsWith(0, "limit 200 ms (given by --limit)"));
}

TEST_P(Tracing, CountsLaunchesOfThreadsGraphsAndChildProcesses) {
  ASSERT_THAT(
      guard("",
            "sh -c 'scenario threads:4:k:0:3000 sync & scenario capture kernel:k:0:5 graph fork sync; wait'"),
      ExitsWith(0, "pass"));
  EXPECT_EQ(kernel("k")["launches"], 12005);
}

TEST_P(Tracing, WaitsForKernelsThatTheProgramLeavesRunning) {
  EXPECT_THAT(guard("--limit 200ms", "scenario kernel:slow:300"),
              ExitsWith(124, "slow with grid 1 took 300 ms"));
}

TEST_P(Tracing, DoesNotDisturbACaptureWhileKernelsRun) {
  expect_left_alone("kernel:step:50:4 capture kernel:step:1 sleep:150 kernel:step:1 graph sync", 6);
}

TEST_P(Tracing, EndsAHangAlone) { expect_named_and_ended("stamp kernel:hang:20000:1:7 sync"); }
TEST_P(Tracing, EndsAHangAtExit) { expect_named_and_ended("stamp kernel:hang:20000:1:7"); }
TEST_P(Tracing, EndsAHangBehindACopy) {
  expect_named_and_ended("kernel:a:1:5 stamp kernel:hang:20000:1:7 kernel:b:1:5 copy");
}
TEST_P(Tracing, EndsAHangBehindAFree) {
  expect_named_and_ended("kernel:a:1:5 stamp kernel:hang:20000:1:7 kernel:b:1:5 free");
}
TEST_P(Tracing, EndsAHangBeforeAFullQueue) {
  expect_named_and_ended("stamp kernel:hang:20000:1:7 kernel:tiny:0:5000 sync");
}
TEST_P(Tracing, EndsAHangInAGraph) {
  expect_named_and_ended("capture kernel:a:1:3 kernel:hang:20000:1:7 kernel:b:1:3 stamp graph sync");
}
TEST_P(Tracing, EndsAHangInAGraphBehindACopy) {
  expect_named_and_ended("capture kernel:a:1:3 kernel:hang:20000:1:7 kernel:b:1:3 stamp graph copy");
}
TEST_P(Tracing, EndsAHangAfterManyLaunches) {
  expect_named_and_ended("kernel:tiny:0:100000 stamp kernel:hang:20000:1:7 free");
}
TEST_P(Tracing, EndsAHangAfterManyLaunchesOfTheSameKernel) {
  expect_named_and_ended("kernel:hang:0:100000 stamp kernel:hang:20000:1:7 copy");
}
TEST_P(Tracing, EndsAHangBesideABusyStream) {
  expect_named_and_ended("stream:1 stamp kernel:hang:20000:1:7 stream:2 kernel:a:20:200 sync");
}
TEST_P(Tracing, EndsAHangBesideAHeldStream) {
  expect_named_and_ended("stream:1 host:20000 kernel:a:1 stream:2 stamp kernel:hang:20000:1:7 sync");
}

TEST_P(Tracing, LeavesAQueueAlone) { expect_left_alone("kernel:step:10:120 sync", 120); }
TEST_P(Tracing, LeavesAQueueBehindAFreeAlone) {
  expect_left_alone("kernel:step:0:5000 kernel:step:100:12 free", 5012);
}
TEST_P(Tracing, LeavesAGraphBehindAFreeAlone) {
  expect_left_alone("capture kernel:step:20:60 graph free", 60);
}
TEST_P(Tracing, LeavesAHeldStreamAlone) {
  expect_left_alone("kernel:step:0:1000 host:1200 kernel:step:1 sync", 1001);
}
TEST_P(Tracing, LeavesAHeldStreamBehindAFreeAlone) {
  expect_left_alone("kernel:step:0:100 host:1200 kernel:step:1 free", 101);
}
TEST_P(Tracing, LeavesAHeldGraphAlone) { expect_left_alone("capture host:1200 kernel:step:1 graph sync", 1); }
TEST_P(Tracing, LeavesAStreamThatWaitsForAnotherAlone) {
  expect_left_alone("stream:1 host:1200 stream:2 after:1 kernel:step:1 sync", 1);
}
TEST_P(Tracing, LeavesAnIdleProgramAlone) { expect_left_alone("kernel:step:1 sleep:1200", 1); }

TEST_P(Tracing, ReportsARefusedLaunch) {
  EXPECT_THAT(guard("", "scenario kernel:a:1 refused:big sync"),
              ExitsWith(125, "CUDA refused 1 launch of big with error 1, and the program ignored it"));
  EXPECT_THAT(guard("", "scenario kernel:a:1 refused:big read-error sync"),
              ExitsWith(0, "the program read the error"));
}

TEST_P(Tracing, NeverPassesKernelsThatASuddenEndLeftUntimed) {
  for (const std::string end : {"_exit", "abort"}) {
    EXPECT_THAT(guard("", "sh -c 'scenario kernel:a:1 sync kernel:a:1000 " + end + "; true'"),
                ExitsWith(125, "before all its kernels were timed"));
  }
}

TEST_P(Tracing, PassesASuddenEndOnceAllIsTimed) {
  EXPECT_THAT(guard("", "scenario kernel:a:1 sync _exit"), ExitsWith(0, "1 launch of 1 kernel"));
  EXPECT_THAT(guard("", "scenario kernel:a:1 sync abort"), ExitsWith(134, "ended by signal 6"));
}

TEST_P(Tracing, NamesAKernelThatWasOverTheBudgetWhenTheProgramDied) {
  EXPECT_THAT(guard("--limit 100ms --kill-after 20s", "scenario kernel:slow:20000 sleep:1000 _exit"),
              ExitsWith(124, "slow with grid 1 was still running after"));
}

TEST_P(Tracing, NeverPassesWhenTheProgramTakesTheRecords) {
  EXPECT_THAT(guard("", "scenario kernel:a:1 sync profiler kernel:b:1 sync"),
              ExitsWith(125, "records for only 1 of 2 launches"));
}

TEST_P(Tracing, NeverPassesWithoutAKernel) {
  EXPECT_THAT(guard("", "scenario sync"), ExitsWith(125, "no kernel was seen"));
  EXPECT_THAT(guard("", "env -u CUDA_INJECTION64_PATH scenario kernel:a:1 sync"),
              ExitsWith(125, "no kernel was seen"));
}

TEST_P(Tracing, ExitsWith77WithoutAGpu) {
  environment = "CUDA_VISIBLE_DEVICES= FAKE_GPU_COUNT=0";
  EXPECT_THAT(guard("", "scenario kernel:a:1"), ExitsWith(77, "skipped: no GPU"));
  EXPECT_EQ(report()["verdict"], "no_gpu");
}

}  // namespace
}  // namespace watchdog::check
