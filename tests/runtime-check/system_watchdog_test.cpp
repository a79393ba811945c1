// Each platform's sources of the limit, in a made-up file system.
#include "limits/system_watchdog.hpp"

#include "limits/limit.hpp"
#include "support/shell.hpp"

namespace watchdog::check {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;
using Registry = platform::RegistryValues;

const Gpu display_gpu{.name = "NVIDIA GeForce RTX 4060", .has_run_time_limit = true};
const Gpu quiet_gpu{.name = "NVIDIA RTX A4000"};

class SystemWatchdog : public ShellTest {
 protected:
  void put(const std::string& file, const std::string& content) const {
    std::filesystem::create_directories(path(file).parent_path());
    write_file(path(file), content);
  }
  WatchdogSettings read() const { return read_watchdog_settings("0000:0A:00.0", path("")); }
  WatchdogSettings with_dwords(const std::string& all, const std::string& per_device = "") const {
    put("proc/driver/nvidia/params", "ResmanDebugLevel: 4294967295\nRegistryDwords: \"" + all +
                                         "\"\nRegistryDwordsPerDevice: \"" + per_device + "\"\n");
    return read();
  }
};

TEST_F(SystemWatchdog, ReadsTheLinuxDriversParameters) {
  EXPECT_EQ(with_dwords("").limit_ms, 7000);
  EXPECT_EQ(with_dwords("").enabled, true);
  EXPECT_EQ(with_dwords("A=1; RmWatchDogTimeOut=0x10").limit_ms, 16'000);
  EXPECT_EQ(with_dwords("RmWatchDogTimeOut=soon").limit_ms, std::nullopt);
  EXPECT_EQ(with_dwords("RMRcWatchdog=0").enabled, false);
  EXPECT_EQ(with_dwords("RmWatchDogTimeOut=9", "pci=0000:01:00.0;RmWatchDogTimeOut=3").limit_ms, 9000);
  EXPECT_EQ(with_dwords("RmWatchDogTimeOut=9",
                        "pci=a:00.0;RmWatchDogTimeOut=3;pci=0000:01:00.0;RmWatchDogTimeOut=4")
                .limit_ms,
            3000);
}

TEST_F(SystemWatchdog, CallsAbsentOrUnreadableParametersUnknown) {
  EXPECT_EQ(read().limit_ms, std::nullopt);
  put("proc/driver/nvidia/params/a folder cannot be read", "");
  EXPECT_EQ(read().enabled, std::nullopt);
  EXPECT_THAT(gpu_limit({display_gpu, read()}).detail,
              HasSubstr("unknown: /proc/driver/nvidia/params cannot be read"));
}

TEST_F(SystemWatchdog, ReadsNvgpuOnJetson) {
  put("etc/nv_tegra_release", "");
  EXPECT_EQ(read().system, System::jetson);
  EXPECT_THAT(read().source, HasSubstr("needs root"));
  EXPECT_EQ(is_armed(quiet_gpu, read()), std::nullopt);
  put("sys/kernel/debug/gpu.0/timeouts_enabled", "Y\n");
  for (const int ms : {5000, 12'000}) {
    put("sys/kernel/debug/gpu.0/ch_wdt_init_limit_ms", std::to_string(ms) + "\n");
    EXPECT_EQ(gpu_limit({quiet_gpu, read()}).ms, ms);
  }
  EXPECT_EQ(is_armed(quiet_gpu, read()), true);
  put("sys/kernel/debug/gpu.0/timeouts_enabled", "N\n");
  EXPECT_EQ(is_armed(quiet_gpu, read()), false);
}

TEST_F(SystemWatchdog, AsksTheHostsRegistryUnderWsl) {
  put("dev/dxg", "");
  EXPECT_EQ(read().timeout_crashes_machine, std::nullopt);
  put("reg.exe", R"(#!/bin/sh
printf '\r\n%s\r\n    DxgKrnlVersion    REG_DWORD    0xf003\r\n    TdrDelay    REG_DWORD    0x3c\r\n    TdrLevel    REG_SZ    1\r\n' "$2")");
  std::filesystem::permissions(path("reg.exe"), std::filesystem::perms::owner_all);
  const std::string search_path = *platform::get_environment("PATH");
  platform::set_environment("PATH", path("").string() + ":" + search_path);
  const WatchdogSettings settings = read();
  platform::set_environment("PATH", search_path);
  EXPECT_EQ(settings.system, System::wsl);
  EXPECT_EQ(settings.limit_ms, 60'000);
  EXPECT_EQ(settings.timeout_crashes_machine, false);
}

WatchdogSettings windows(const std::optional<Registry>& registry) {
  return tdr_settings(System::windows, registry);
}

TEST(Tdr, FollowsTheRegistry) {
  EXPECT_EQ(windows(Registry{}).limit_ms, 2000);
  EXPECT_EQ(windows(Registry{{"TdrLevel", 3}, {"TdrDelay", 2}}).enabled, true);
  EXPECT_EQ(windows(Registry{{"tdrdelay", 10}}).limit_ms, 10'000);
  EXPECT_EQ(windows(Registry{{"TdrDelay", 0}}).limit_ms, std::nullopt);
  EXPECT_EQ(windows(Registry{{"TdrLevel", 0}}).enabled, false);
  EXPECT_EQ(windows(Registry{{"TdrDebugMode", 1}}).enabled, false);
  EXPECT_EQ(windows(Registry{{"TdrLevel", 1}}).timeout_crashes_machine, true);
  EXPECT_EQ(windows(std::nullopt).limit_ms, std::nullopt);
}

TEST(Tdr, IsArmedOnlyWhereDriverAndRegistryAgree) {
  EXPECT_EQ(is_armed(display_gpu, windows(Registry{})), true);
  EXPECT_EQ(is_armed({.tcc = true}, windows(Registry{})), false);
  EXPECT_EQ(is_armed(quiet_gpu, windows(Registry{})), std::nullopt);
  EXPECT_EQ(is_armed(display_gpu, windows(Registry{{"TdrLevel", 0}})), std::nullopt);
}

TEST(Remedies, AreOnlyThoseThatApply) {
  EXPECT_THAT(remedies(quiet_gpu, windows(Registry{})), Contains(HasSubstr("TCC")));
  EXPECT_THAT(remedies(display_gpu, windows(Registry{})),
              testing::AllOf(Contains(HasSubstr("TdrDelay")), Not(Contains(HasSubstr("TCC")))));
  EXPECT_THAT(remedies(display_gpu, {}),
              testing::AllOf(Contains(HasSubstr("Interactive")), Not(Contains(HasSubstr("TdrDelay")))));
  EXPECT_THAT(remedies(quiet_gpu, {}), testing::ElementsAre(HasSubstr("slices.cuh")));
}

TEST(Limit, ComesFromTheBestSource) {
  const WatchdogSettings x11{.enabled = true, .limit_ms = 7000};
  const auto ended = Calibration::Outcome::ended;
  EXPECT_EQ(gpu_limit({quiet_gpu, x11}).source, "default");
  EXPECT_EQ(gpu_limit({display_gpu, x11}).source, "configured");
  EXPECT_EQ(
      gpu_limit({display_gpu, x11, {{{ended, 12'000}, {ended, 9000}, {ended, 1000, /*emulated=*/true}}}}).ms,
      9000);
  EXPECT_EQ(machine_limit({{quiet_gpu, x11}, {display_gpu, x11}}).limit.ms, 7000);
}

}  // namespace
}  // namespace watchdog::check
