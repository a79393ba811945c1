#include "limits/limit.hpp"

namespace watchdog::check {
namespace {

Limit default_limit(const std::string& reason) {
  return {windows_default_ms, "default", "Windows' default, as " + reason};
}

}  // namespace

GpuWatchdog inspect_watchdog(const Gpu& gpu) {
  return {gpu, read_watchdog_settings(gpu.pci_bus_id), load_calibrations(gpu)};
}

Limit gpu_limit(const GpuWatchdog& watchdog) {
  const auto& [gpu, settings, calibrations] = watchdog;
  if (const auto measured = calibrations.limit()) {
    if (measured->emulated)
      return {measured->ms, "emulated", "measured on " + gpu.name + " with an emulated watchdog"};
    return {measured->ms, "measured", "measured on " + gpu.name + " by watchdog-check calibrate"};
  }
  if (is_armed(gpu, settings) == false) return default_limit("this GPU has no watchdog");
  if (!settings.limit_ms) return default_limit("this system's limit is unknown: " + settings.source);
  return {*settings.limit_ms, "configured", "configured on this system: " + settings.source};
}

MachineLimit machine_limit(const std::vector<GpuWatchdog>& watchdogs) {
  MachineLimit machine{.limit = default_limit("no GPU was used")};
  std::optional<std::pair<bool, double>> best;
  for (const GpuWatchdog& watchdog : watchdogs) {
    const auto armed = is_armed(watchdog.gpu, watchdog.settings);
    const Limit limit = gpu_limit(watchdog);
    const bool stands_in = armed == false && limit.source == "default";
    if (const std::pair rank(stands_in, limit.ms); !best || rank < *best) {
      best = rank;
      machine.limit = limit;
    }
    machine.armed |= armed == true;
    for (const auto& message : watchdog.calibrations.unusable)
      machine.warnings.push_back("not trusted: " + message);
  }
  return machine;
}

const std::map<std::string, Limit>& platform_limits() {
  static const std::map<std::string, Limit> limits = {
      {"windows", {windows_default_ms, "platform", "the default of platform windows"}},
      {"x11", {x11_default_ms, "platform", "the default of platform x11"}},
      {"jetson", {jetson_default_ms, "platform", "the default of platform jetson"}}};
  return limits;
}

}  // namespace watchdog::check
