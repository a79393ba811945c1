#include "support/shell.hpp"

#include <fmt/format.h>

#include "common/clock.hpp"
#include "common/driver.hpp"

namespace watchdog::check {

ShellTest::ShellTest(Backend backend) : backend_(backend) { std::filesystem::create_directory(path("")); }

void ShellTest::SetUp() {
  try {
    if (on_gpu()) list_gpus();
  } catch (const NoGpu& error) {
    GTEST_SKIP() << error.what();
  }
}

Outcome ShellTest::shell(const std::string& script) const {
  const std::string prelude = fmt::format(
      R"(cd "$0" && exec </dev/null >../out 2>../err && export PATH="{}:$PATH" WATCHDOG_GUARD_STATE_DIR="$0/state" TMPDIR="$0/.." {} {})",
      WATCHDOG_TEST_PATH, on_gpu() ? "" : "LD_LIBRARY_PATH='" WATCHDOG_FAKE_GPU_DIRECTORY "'", environment);
  platform::ProcessTree tree({"bash", "-c", prelude + "\n" + script, path("").string()});
  while (!tree.command_status()) tree.wait(std::chrono::seconds(1));
  return {tree.command_status()->code, read_file(path("../out")), read_file(path("../err")), now_ms()};
}

Outcome ShellTest::guard(const std::string& options, const std::string& command) const {
  return shell(fmt::format("watchdog-check run --report report.json {} -- {}", options, command));
}

nlohmann::json ShellTest::report(const std::string& file) const {
  return nlohmann::json::parse(read_file(path(file)));
}

nlohmann::json ShellTest::kernel(const std::string& name) const {
  const nlohmann::json all = report();
  for (const auto& each : all.at("kernels")) {
    if (each.at("name") == name) return each;
  }
  throw std::runtime_error("no kernel " + name + " in " + all.dump(2));
}

void PrintTo(const Outcome& outcome, std::ostream* stream) {
  *stream << "exit " << outcome.code << "\n" << outcome.out << outcome.err;
}

}  // namespace watchdog::check
