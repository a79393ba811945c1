// The Windows side of platform.hpp, and the whole guard on top of it. It runs in the programs' folder.
#include <gmock/gmock.h>
#include <windows.h>

#include "commands/commands.hpp"
#include "common/exit_code.hpp"
#include "common/files.hpp"
#include "limits/system_watchdog.hpp"
#include "report/formats.hpp"

namespace watchdog::check {
namespace {

using Command = std::vector<std::string>;

int exit_code_of_command(const Command& command) {
  platform::ProcessTree tree(command);
  while (!tree.empty()) tree.wait(std::chrono::milliseconds(10));
  return tree.command_status()->code;
}

class Windows : public testing::Test {
 protected:
  Windows() { platform::set_environment("WATCHDOG_GUARD_STATE_DIR", file("state")); }

  std::string file(const std::string& name) const { return (directory_.path() / name).string(); }

  /// Runs a scenario under the guard, and returns the exit code and the verdict.
  std::pair<int, Verdict> guard(const Command& steps) const {
    Command command = {"watchdog-check", "run", "--limit=200ms", "--report",
                       file("r é.json"), "--",  "scenario"};
    command.insert(command.end(), steps.begin(), steps.end());
    const int code = exit_code_of_command(command);
    return {code, read_json_reports({file("r é.json")}).at(0).verdict};
  }

 private:
  TemporaryDirectory directory_;
};

TEST_F(Windows, PassesArgumentsUnchanged) {
  ASSERT_EQ(exit_code_of_command(
                {"echo_arguments", file("out"), "", "a b", R"(q"q)", R"(end \)", R"(\\")", "é%PATH%"}),
            0);
  EXPECT_EQ(read_file(file("out")), R"(<><a b><q"q><end \><\\"><é%PATH%>)");
}

TEST_F(Windows, ReportsACommandThatCannotStart) {
  EXPECT_THROW(platform::ProcessTree({"no-such-program"}), std::system_error);
}

TEST_F(Windows, EndsGrandchildren) {
  const std::string log = file("log");
  {
    platform::ProcessTree tree({"cmd", "/c", "scenario", "print:up", "sleep:60000", ">", log});
    while (!std::filesystem::exists(log) || std::filesystem::file_size(log) == 0) Sleep(20);
  }
  // The file cannot be opened without sharing while its writer lives.
  HANDLE handle = INVALID_HANDLE_VALUE;
  for (int attempt = 0; attempt < 500 && handle == INVALID_HANDLE_VALUE; ++attempt, Sleep(20)) {
    handle = CreateFileA(log.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_EXISTING, 0, nullptr);
  }
  ASSERT_NE(handle, INVALID_HANDLE_VALUE);
  CloseHandle(handle);
}

TEST_F(Windows, GivesEachVerdict) {
  EXPECT_EQ(guard({"kernel:a:1:100", "sync", "exit:3"}), std::pair(3, Verdict::pass));
  EXPECT_EQ(guard({"kernel:a:170", "copy"}), std::pair(124, Verdict::over_budget));
  EXPECT_EQ(guard({"kernel:a:60000", "copy"}), std::pair(124, Verdict::killed));
  EXPECT_EQ(guard({"kernel:a:1", "sync", "kernel:a:5000"}), std::pair(125, Verdict::unmeasured));
}

TEST_F(Windows, Calibrates) {
  EXPECT_EQ(exit_code_of_command({"watchdog-check", "calibrate", "--yes", "--emulate=500ms"}), 0);
  EXPECT_EQ(exit_code_of_command({"watchdog-check", "run", "--", "scenario", "kernel:a:1500", "sync"}), 124);
}

/// HKLM is redirected, for this process alone, to a scratch key: the real settings are never touched.
TEST_F(Windows, ReadsTheRegistry) {
  const char* scratch_name = R"(Software\WatchdogGuardTest)";
  HKEY scratch = nullptr;
  RegDeleteTreeA(HKEY_CURRENT_USER, scratch_name);
  ASSERT_EQ(RegCreateKeyA(HKEY_CURRENT_USER, scratch_name, &scratch), ERROR_SUCCESS);
  ASSERT_EQ(RegOverridePredefKey(HKEY_LOCAL_MACHINE, scratch), ERROR_SUCCESS);
  const auto set = [&](const char* name, DWORD value) {
    EXPECT_EQ(RegSetKeyValueA(scratch, platform::graphics_drivers_key, name, REG_DWORD, &value, sizeof value),
              ERROR_SUCCESS);
  };

  EXPECT_EQ(read_watchdog_settings("").limit_ms, 2000);
  RegSetKeyValueA(scratch, platform::graphics_drivers_key, "Other", REG_SZ, "not a number", 13);
  set("TdrDelay", 60);
  EXPECT_EQ(read_watchdog_settings("").limit_ms, 60'000);
  set("TdrLevel", 0);
  EXPECT_EQ(read_watchdog_settings("").enabled, false);
  set("TdrLevel", 1);
  EXPECT_EQ(read_watchdog_settings("").timeout_crashes_machine, true);
  EXPECT_THAT([] { calibrate({.yes = true}); },
              testing::ThrowsMessage<UsageError>(testing::HasSubstr("TdrLevel 1")));

  RegOverridePredefKey(HKEY_LOCAL_MACHINE, nullptr);
  RegDeleteTreeA(HKEY_CURRENT_USER, scratch_name);
}

}  // namespace
}  // namespace watchdog::check
