// One command under the guard, from the choice of the limit to the report file.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "report/report.hpp"

namespace watchdog::check {

struct RunOptions {
  std::vector<std::string> command;
  std::string name;
  std::optional<Limit> limit;
  double margin = default_margin;
  double slowdown = 1;
  std::optional<double> kill_after_ms;
  bool allow_no_kernels = false;
  std::optional<std::filesystem::path> report;
};

struct GuardedRun {
  Run run;
  int signal = 0;  ///< that ended the command

  /// The verdict's code if it has one, else the command's.
  int exit_code() const;
};

/// Without `fixed`, the machine's limit is that of the GPUs that the command turns out to use. Asking the
/// driver first would add its start-up time to every run.
GuardedRun run_guarded(const RunOptions& options, const std::optional<MachineLimit>& fixed = std::nullopt);

}  // namespace watchdog::check
