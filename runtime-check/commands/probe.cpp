#include <fmt/format.h>

#include <iostream>

#include "commands/commands.hpp"
#include "common/driver.hpp"
#include "common/json_file.hpp"
#include "limits/quantities.hpp"

namespace watchdog::check {
namespace {

std::string configured_limit(const WatchdogSettings& settings) {
  return fmt::format("{} ({}){}", settings.limit_ms ? format_duration(*settings.limit_ms) : "unknown",
                     settings.source, settings.enabled == false ? "; switched off" : "");
}

std::string measured_limit(const Calibrations& calibrations) {
  if (const auto limit = calibrations.limit())
    return format_duration(limit->ms) + (limit->emulated ? " (emulated)" : "");
  if (const auto survived = calibrations.longest_ms(Calibration::Outcome::survived)) {
    return "none; a kernel survived " + format_duration(*survived);
  }
  return "not measured; `watchdog-check calibrate` does that";
}

std::string gpu_text(std::size_t index, const GpuWatchdog& watchdog) {
  const auto& [gpu, settings, calibrations] = watchdog;
  const auto armed = is_armed(gpu, settings);
  const Limit limit = gpu_limit(watchdog);
  std::string text = fmt::format("GPU {}: {} (driver {})\n", index, gpu.name, gpu.driver);
  const auto line = [&](std::string_view label, std::string_view value) {
    text += fmt::format("  {:<20}{}\n", label, value);
  };
  line("watchdog", !armed ? "unknown" : *armed ? "armed" : "none");
  line("compute preemption", gpu.compute_preemption ? "yes" : "no");
  if (const auto model = driver_model(gpu, settings)) line("driver model", *model);
  line("configured limit",
       configured_limit(settings) + (armed == false ? "; does not apply to this GPU" : ""));
  line("measured limit", measured_limit(calibrations));
  line("limit for tests", fmt::format("{} ({})", format_duration(limit.ms), limit.detail));
  for (const auto& message : calibrations.unusable) line("not trusted", message);
  for (const auto& remedy : remedies(gpu, settings)) line("remedy", remedy);
  return text;
}

nlohmann::json settings_json(const WatchdogSettings& settings) {
  return {{"system", system_name(settings.system)},
          {"configured_enabled", settings.enabled},
          {"configured_limit_ms", settings.limit_ms},
          {"configured_source", settings.source}};
}

nlohmann::json gpu_json(const GpuWatchdog& watchdog) {
  const auto& [gpu, settings, calibrations] = watchdog;
  const auto measured = calibrations.limit();
  const Limit limit = gpu_limit(watchdog);
  nlohmann::json json = gpu;
  json.update(settings_json(settings));
  json.update({{"watchdog_armed", is_armed(gpu, settings)},
               {"driver_model", driver_model(gpu, settings)},
               {"measured_limit_ms", measured ? std::optional(measured->ms) : std::nullopt},
               {"emulated", measured && measured->emulated},
               {"survived_ms", calibrations.longest_ms(Calibration::Outcome::survived)},
               {"limit_ms", limit.ms},
               {"limit_source", limit.source},
               {"limit_detail", limit.detail},
               {"untrusted_files", calibrations.unusable},
               {"remedies", remedies(gpu, settings)}});
  return json;
}

}  // namespace

int probe(bool as_json) {
  std::vector<GpuWatchdog> watchdogs;
  std::optional<std::string> no_gpu_reason;
  try {
    for (const Gpu& gpu : list_gpus()) watchdogs.push_back(inspect_watchdog(gpu));
  } catch (const std::runtime_error& error) {
    no_gpu_reason = error.what();
  }
  const WatchdogSettings settings = read_watchdog_settings("");

  if (as_json) {
    nlohmann::json document = settings_json(settings);
    document["no_gpu_reason"] = no_gpu_reason;
    document["gpus"] = nlohmann::json::array();
    for (const auto& watchdog : watchdogs) document["gpus"].push_back(gpu_json(watchdog));
    std::cout << print_json(document);
    return 0;
  }
  if (no_gpu_reason) {
    std::cout << fmt::format("No GPU: {}\nConfigured limit on this {} system: {}\n", *no_gpu_reason,
                             system_name(settings.system), configured_limit(settings));
  }
  for (std::size_t index = 0; index < watchdogs.size(); ++index)
    std::cout << gpu_text(index, watchdogs[index]);
  return 0;
}

}  // namespace watchdog::check
