// What has been measured on this machine. Each result is a file of its own that is never rewritten, so
// neither a crash nor a second writer can damage another.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/gpu.hpp"

namespace watchdog::check {

struct Calibration {
  enum class Outcome {
    ended,      ///< The kernel was ended after `ms`.
    survived,   ///< It ran for all of `ms`.
    confirmed,  ///< It ran for all of `ms`, and the tracer timed it right.
  };
  Outcome outcome = Outcome::ended;
  double ms = 0;
  bool emulated = false;  ///< The tracer's live watchdog stood in for the system's.
};

struct Calibrations {
  std::vector<Calibration> results;
  std::vector<std::string> unusable;  ///< one message for each file that was not trusted

  /// The shortest time after which a kernel was ended. An emulated one counts only if there is no real one.
  std::optional<Calibration> limit() const;
  /// The longest time with this outcome.
  std::optional<double> longest_ms(Calibration::Outcome outcome) const;
};

/// $WATCHDOG_GUARD_STATE_DIR, or watchdog-guard in the user's state folder.
std::filesystem::path state_directory();

/// The results for this GPU with its present driver.
Calibrations load_calibrations(const Gpu& gpu);
/// Returns the new file.
std::filesystem::path store_calibration(const Gpu& gpu, const Calibration& calibration);

}  // namespace watchdog::check
