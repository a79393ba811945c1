#pragma once

#include <string>
#include <vector>

namespace watchdog::lint {

/// The choices that shape verdicts, from the command line and .watchdog-guard.yaml.
struct Settings {
  bool strict = false;
  /// Sites will be shown, so their reasons are worth the extra work.
  bool explain = false;
  /// Comma-separated globs over rule names; a leading '-' turns rules off.
  std::string checks = "*";
  /// Globs over absolute paths. Matching files are not reported on.
  std::vector<std::string> exclude;
  /// Functions that check a CUDA status and whose bodies are out of sight.
  std::vector<std::string> checkers;
  /// The macro that --fix uses where a file has none of its own.
  std::string fix_macro;
  /// The folder of the settings file, if there is one.
  std::string folder;
  /// Where the database is, if not in the usual places.
  std::string database;
  /// nvcc flags for files that get none from a database. Their paths start from `folder`.
  std::vector<std::string> flags;
  std::string baseline;
};

}  // namespace watchdog::lint
