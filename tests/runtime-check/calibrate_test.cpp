// `watchdog-check calibrate` and `probe`, on the fake GPU.
#include "support/shell.hpp"

namespace watchdog::check {
namespace {

class Calibrate : public ShellTest {
 protected:
  Outcome calibrate(const std::string& options = "--yes") const {
    return shell("watchdog-check calibrate " + options);
  }
  nlohmann::json probe() const {
    return nlohmann::json::parse(shell("watchdog-check probe --format json").out);
  }
  nlohmann::json gpu() const { return probe()["gpus"][0]; }
  void let_a_minute_pass() const { ASSERT_EQ(shell("touch -d '61 seconds ago' state/last-reset").code, 0); }
};

TEST_F(Calibrate, ProbeAnswersWithAndWithoutAGpu) {
  EXPECT_EQ(gpu()["watchdog_armed"], false);
  EXPECT_EQ(gpu()["measured_limit_ms"], nullptr);
  environment = "FAKE_GPU_ARMED=1";
  EXPECT_THAT(shell("watchdog-check probe"), ExitsWith(0, "watchdog            armed"));
  environment = "FAKE_GPU_COUNT=0";
  EXPECT_THAT(shell("watchdog-check probe"), ExitsWith(0, "No GPU"));
  EXPECT_EQ(probe()["gpus"], nlohmann::json::array());
  EXPECT_THAT(calibrate(), ExitsWith(77, "no GPU"));
}

TEST_F(Calibrate, ReportsSurvivalAndNoLimit) {
  EXPECT_THAT(calibrate("--max 200ms"), ExitsWith(0, "The kernel survived 200 ms"));
  EXPECT_EQ(gpu()["survived_ms"], 200);
  EXPECT_EQ(gpu()["limit_source"], "default");
}

TEST_F(Calibrate, AsksBeforeAReset) {
  environment = "FAKE_GPU_ARMED=1 FAKE_GPU_RESET_MS=100";
  EXPECT_THAT(calibrate(""), ExitsWith(2, "screen may freeze"));
  EXPECT_THAT(calibrate("<<<no"), ExitsWith(2, "nothing was run"));
  EXPECT_EQ(gpu()["measured_limit_ms"], nullptr);
  EXPECT_THAT(calibrate("<<<y"), ExitsWith(0, "CUDA_ERROR_LAUNCH_TIMEOUT"));
}

TEST_F(Calibrate, KeepsTheShortestLimitForThisGpuAndDriver) {
  environment = "FAKE_GPU_ARMED=1 FAKE_GPU_RESET_MS=200";
  ASSERT_THAT(calibrate(), ExitsWith(0, "running for 0 s"));
  const double first_ms = gpu()["measured_limit_ms"];
  EXPECT_GE(first_ms, 200);
  EXPECT_THAT(calibrate(), ExitsWith(2, "less than a minute ago"));
  let_a_minute_pass();
  environment = "FAKE_GPU_ARMED=1 FAKE_GPU_COUNT=2 FAKE_GPU_RESET_MS=" +
                std::to_string(static_cast<int>(first_ms) + 300);
  ASSERT_EQ(calibrate().code, 0);

  EXPECT_EQ(guard("", "scenario kernel:a:1 sync").code, 0);
  EXPECT_EQ(report()["limit_ms"], first_ms);
  EXPECT_EQ(report()["limit_source"], "measured");
  EXPECT_EQ(probe()["gpus"][1]["measured_limit_ms"], nullptr);
  environment = "FAKE_GPU_DRIVER=13010";
  EXPECT_EQ(gpu()["measured_limit_ms"], nullptr);
}

TEST_F(Calibrate, TakesAnotherErrorAsAResetOnlyIfItComesLate) {
  environment = "FAKE_GPU_ARMED=1 FAKE_GPU_RESET_MS=1 FAKE_GPU_RESET_STATUS=719";
  EXPECT_THAT(calibrate(), ExitsWith(125, "too soon for a watchdog"));
  EXPECT_EQ(gpu()["measured_limit_ms"], nullptr);
  let_a_minute_pass();
  environment += " FAKE_GPU_RESET_MS=600";
  EXPECT_THAT(calibrate(), ExitsWith(0, "(719)"));
  EXPECT_GE(gpu()["measured_limit_ms"], 600);
}

TEST_F(Calibrate, StoresNothingIfTheChildNeverReturns) {
  environment = "FAKE_GPU_ARMED=1 FAKE_GPU_STUCK=1";
  EXPECT_THAT(calibrate("--yes --max 100ms"), ExitsWith(125, "had not returned"));
  EXPECT_EQ(gpu()["survived_ms"], nullptr);
  EXPECT_THAT(calibrate(), ExitsWith(2, "less than a minute ago"));
}

TEST_F(Calibrate, MarksAnEmulatedLimit) {
  EXPECT_THAT(calibrate("--emulate 300ms"), ExitsWith(0, "by the emulated watchdog"));
  EXPECT_GE(gpu()["measured_limit_ms"], 300);
  EXPECT_EQ(gpu()["limit_source"], "emulated");
}

TEST_F(Calibrate, RefusesASecondCallAtTheSameTime) {
  EXPECT_THAT(
      shell(R"(watchdog-check calibrate --max 60s 2>log & until grep -q running log; do sleep 0.05; done
                       watchdog-check calibrate --max 1s; code=$?; kill $!; wait; exit $code)"),
      ExitsWith(2, "another calibration is running"));
  EXPECT_EQ(gpu()["survived_ms"], nullptr);
  EXPECT_EQ(gpu()["untrusted_files"].size(), 0);
}

TEST_F(Calibrate, NamesADamagedFileAndDoesNotTrustIt) {
  ASSERT_EQ(calibrate("--emulate 100ms").code, 0);
  const auto file = list_files(path("state/calibrations") / gpu()["uuid"].get<std::string>(), ".json").at(0);
  const auto changed = [stored = report(file.string())](const char* key, int value) {
    auto copy = stored;
    copy[key] = value;
    return copy.dump();
  };
  for (const std::string& content :
       {read_file(file).substr(0, 50), changed("ms", -5), changed("format_version", 2)}) {
    write_file(file, content);
    EXPECT_EQ(gpu()["limit_source"], "default");
    EXPECT_THAT(shell("watchdog-check probe"), ExitsWith(0, file.filename().string()));
    EXPECT_THAT(guard("", "scenario kernel:a:1 sync"),
                ExitsWith(0, file.filename().string() + " is not a usable calibration"));
  }
}

}  // namespace
}  // namespace watchdog::check
