// Which limit kernels are held to.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "limits/calibration_store.hpp"
#include "limits/system_watchdog.hpp"

namespace watchdog::check {

struct Limit {
  double ms = 0;
  std::string source;  ///< option, platform, measured, emulated, configured or default
  std::string detail;  ///< the same for people: "given by --limit"
};

/// All that is known of one GPU's watchdog.
struct GpuWatchdog {
  Gpu gpu;
  WatchdogSettings settings;
  Calibrations calibrations;
};

GpuWatchdog inspect_watchdog(const Gpu& gpu);

/// The measured limit; else the configured one, unless no watchdog is armed; else Windows' default.
Limit gpu_limit(const GpuWatchdog& watchdog);

/// What a set of GPUs means for a run.
struct MachineLimit {
  Limit limit;  ///< The shortest that one of them really has. Without any, Windows' default.
  bool armed = false;
  std::vector<std::string> warnings;
};

MachineLimit machine_limit(const std::vector<GpuWatchdog>& watchdogs);

/// By the names that --platform takes.
const std::map<std::string, Limit>& platform_limits();

inline constexpr double default_margin = 0.2;

/// How a run's kernels are judged.
struct Budget {
  Limit limit;
  double margin = default_margin;
  double slowdown = 1;

  double ms() const { return limit.ms * (1 - margin); }
};

}  // namespace watchdog::check
