// Runs the built programs as a user would, in a folder of their own.
#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <string>

#include "common/files.hpp"

namespace watchdog::check {

struct Outcome {
  int code = 0;  ///< 128 + signal after a signal
  std::string out;
  std::string err;
  double ended_ms = 0;
};

enum class Backend { fake, gpu };

/// watchdog-check and the test programs are on the PATH. The folder's name has a space in it.
class ShellTest : public testing::Test {
 protected:
  explicit ShellTest(Backend backend = Backend::fake);
  /// Skips a test that needs a GPU where there is none.
  void SetUp() override;

  Outcome shell(const std::string& script) const;
  /// `watchdog-check run OPTIONS -- COMMAND`, whose report() can then be read.
  Outcome guard(const std::string& options, const std::string& command) const;
  nlohmann::json report(const std::string& file = "report.json") const;
  /// The report's entry for a kernel. Throws if there is none.
  nlohmann::json kernel(const std::string& name) const;

  std::filesystem::path path(const std::string& name) const { return directory_.path() / "a folder" / name; }
  bool on_gpu() const { return backend_ == Backend::gpu; }

  /// Variables for everything that is run from now on: "NAME=value ...".
  std::string environment;

 private:
  Backend backend_;
  TemporaryDirectory directory_;
};

/// A suite whose name begins with Gpu gets the CTest label gpu.
class GpuShellTest : public ShellTest {
 protected:
  GpuShellTest() : ShellTest(Backend::gpu) {}
};

MATCHER_P2(ExitsWith, code, message, "") { return arg.code == code && (arg.out + arg.err).contains(message); }
void PrintTo(const Outcome& outcome, std::ostream* stream);

}  // namespace watchdog::check
