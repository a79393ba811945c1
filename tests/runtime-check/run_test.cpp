// `watchdog-check run`: its options, its processes, and the failures that only the fake GPU can stage.
#include "support/shell.hpp"

namespace watchdog::check {
namespace {

using RunCommand = ShellTest;

/// Starts the guard in the background on a hung kernel beside a detached process, and waits for both.
constexpr const char* start_hung_tree = R"(set -m
watchdog-check run --kill-after 60s --report report.json -- sh -c \
  'setsid sleep 60 & echo $! >pids; echo $$ >>pids; exec scenario kernel:hang:60000 print:up sync' >log &
until grep -q up log; do sleep 0.05; done
)";
constexpr const char* count_survivors = R"(
for _ in $(seq 100); do alive=$(for p in $(cat pids); do test -d /proc/$p && echo; done | wc -l)
  [ $alive = 0 ] && break; sleep 0.1; done; echo "survivors: $alive")";

TEST_F(RunCommand, PassesOnStreamsArgumentsAndExitCode) {
  const Outcome outcome = shell(
      R"(echo in | watchdog-check run -- sh -c 'scenario kernel:a:1 sync; cat; printf "<%s>" "$@"; exit 3' sh '' 'a b' -- --limit '[x,y]')");
  EXPECT_EQ(outcome.code, 3);
  EXPECT_EQ(outcome.out, "in\n<><a b><--><--limit><[x,y]>");
}

TEST_F(RunCommand, ChoosesTheLimit) {
  const auto limit = [&](const std::string& options) {
    EXPECT_EQ(guard(options, "scenario kernel:a:1 sync").code, 0);
    return std::pair(report()["limit_ms"].get<double>(), report()["limit_source"].get<std::string>());
  };
  EXPECT_THAT(limit(""), testing::Pair(2000, "default"));
  EXPECT_THAT(limit("--limit 1.5s"), testing::Pair(1500, "option"));
  EXPECT_THAT(limit("--platform x11"), testing::Pair(7000, "platform"));
  EXPECT_THAT(limit("--platform jetson"), testing::Pair(5000, "platform"));
}

TEST_F(RunCommand, AppliesMarginAndSlowdown) {
  EXPECT_EQ(guard("--limit 1s --margin 95%", "scenario kernel:a:60 sync").code, 124);
  EXPECT_THAT(guard("--slowdown 30", "scenario kernel:a:60 sync"), ExitsWith(124, "took 1.8 s"));
}

TEST_F(RunCommand, KillsAtTheLimitOnlyWhereAWatchdogIsArmed) {
  EXPECT_THAT(guard("--limit 100ms", "scenario kernel:a:20000 sync"), ExitsWith(124, "--kill-after 500 ms"));
  environment = "FAKE_GPU_ARMED=1";
  EXPECT_THAT(guard("--limit 100ms", "scenario kernel:a:20000 sync"), ExitsWith(124, "--kill-after 100 ms"));
}

TEST_F(RunCommand, ReportsTheGpusThatWereUsed) {
  environment = "FAKE_GPU_COUNT=3";
  ASSERT_THAT(guard("", "scenario kernel:a:1 gpu:2 kernel:a:1 sync"), ExitsWith(0, "2 launches"));
  ASSERT_EQ(report()["gpus"].size(), 2);
  EXPECT_EQ(report()["gpus"][1]["name"], "Fake GPU 2");
}

TEST_F(RunCommand, ReportsATimeoutThatTheProgramIgnores) {
  environment = "FAKE_GPU_RESET_MS=400";
  for (const std::string end : {"sync", "copy", "sync _exit", ""}) {
    EXPECT_THAT(guard("", "scenario kernel:a:1 kernel:slow:9000:1:4 kernel:b:1 " + end),
                ExitsWith(124, "the GPU's watchdog ended slow with grid 4"));
    EXPECT_EQ(report()["verdict"], "timed_out");
  }
}

TEST_F(RunCommand, NeverPassesWhatCuptiDidNotMeasure) {
  const std::pair<const char*, const char*> cases[] = {
      {"FAKE_CUPTI_DROP=2", "CUPTI dropped kernel records"},
      {"FAKE_CUPTI_UNTIMED=2", "CUPTI gave no time"},
      {"FAKE_CUPTI_TAKEN=1", "another tool holds CUPTI"},
      {"FAKE_CUPTI_VERSION=21", "CUPTI version 21"},
      {"CUDA_INJECTION64_PATH=/a/profiler.so", "another tool holds CUPTI"},
      {"FAKE_GPU_RESET_MS=1 FAKE_GPU_RESET_STATUS=700", "CUDA error 700"}};
  for (const auto& [variables, message] : cases) {
    environment = variables;
    EXPECT_THAT(guard("--allow-no-kernels", "scenario kernel:a:5:3 sync"), ExitsWith(125, message));
  }
}

TEST_F(RunCommand, NeverPassesWithoutItsTracer) {
  EXPECT_THAT(shell("cp \"$(command -v watchdog-check)\" . && ./watchdog-check run --allow-no-kernels -- "
                    "scenario kernel:a:1 sync"),
              ExitsWith(125, "the tracer does not load"));
}

TEST_F(RunCommand, MeasuresAProcessThatOutlivesTheCommand) {
  EXPECT_THAT(guard("--limit 200ms", "sh -c 'scenario kernel:slow:300 sync &'"),
              ExitsWith(124, "slow with grid 1 took"));
  EXPECT_THAT(guard("", "sh -c 'scenario kernel:a:1 sync sleep:60000 &'"),
              ExitsWith(125, "outlived the command"));
}

TEST_F(RunCommand, LeavesAServerWithoutCudaRunning) {
  EXPECT_THAT(shell("watchdog-check run -- sh -c 'scenario kernel:a:1 sync; sleep 60 & echo $! >pid' && kill "
                    "$(cat pid)"),
              ExitsWith(0, "pass"));
}

TEST_F(RunCommand, LeavesNoOrphanAndNoPassHoweverItIsEnded) {
  for (const std::string kill : {"kill -INT -- -$!", "kill -TERM $!", "kill -KILL $!"}) {
    EXPECT_THAT(shell("rm -f log\n" + (start_hung_tree + kill) + "; wait $! && exit 1" + count_survivors),
                ExitsWith(0, "survivors: 0"));
    EXPECT_EQ(report()["verdict"], "unmeasured");
  }
}

TEST_F(RunCommand, RefusesWrongUsageBeforeRunningAnything) {
  const std::pair<const char*, const char*> cases[] = {
      {"", "name a command"},
      {"frobnicate", "frobnicate"},
      {"run", "name the command to run after --"},
      {"run touch ran", "the command goes after --"},
      {"run --limit 2 -- touch ran", "--limit: '2' is not a time"},
      {"run --limit 2s --platform x11 -- touch ran", "excludes"},
      {"run --platform macos -- touch ran", "macos"},
      {"run --margin 100% -- touch ran", "--margin"},
      {"run --slowdown 0 -- touch ran", "--slowdown"},
      {"run --report missing/report.json -- touch ran", "cannot write missing/report.json"},
      {"run --report . -- touch ran", "cannot write ."},
      {"run -- no-such-program", "cannot run 'no-such-program'"},
      {"probe --format xml", "xml"},
      {"probe -- touch ran", "only `run` takes a command"},
      {"calibrate --gpu 3", "--gpu 3"},
      {"report nothing.json", "cannot read nothing.json"}};
  for (const auto& [arguments, message] : cases) {
    EXPECT_THAT(shell(std::string("watchdog-check ") + arguments), ExitsWith(2, message)) << arguments;
  }
  EXPECT_FALSE(std::filesystem::exists(path("ran")));
}

}  // namespace
}  // namespace watchdog::check
