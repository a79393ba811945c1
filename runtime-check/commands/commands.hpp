// The commands of watchdog-check. Each returns the exit code, and has a source file of its name.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "run/guarded_run.hpp"

namespace watchdog::check {

int probe(bool as_json);

struct CalibrateOptions {
  int gpu_index = 0;
  double max_ms = 20'000;
  std::optional<double> emulate_ms;
  bool yes = false;
};
int calibrate(const CalibrateOptions& options);

int run(const RunOptions& options);

struct ReportOptions {
  std::vector<std::filesystem::path> inputs;
  std::string format = "text";
  std::optional<std::filesystem::path> output;
};
int report(const ReportOptions& options);

// The three steps of the CTest fixture. `directory` is the fixture's own, in the build tree.
int fixture_setup(const std::filesystem::path& directory, bool require_gpu);
/// An `existing` test was not written for the guard, so without a GPU it runs as it did before.
int fixture_test(const std::filesystem::path& directory, const std::string& id, bool existing,
                 RunOptions options);
int fixture_report(const std::filesystem::path& directory);

}  // namespace watchdog::check
