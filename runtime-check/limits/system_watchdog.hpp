// How the operating system's GPU watchdog is configured. Nothing here changes a setting.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/gpu.hpp"
#include "platform/platform.hpp"

namespace watchdog::check {

enum class System { windows, wsl, gnu_linux, jetson };

std::string_view system_name(System system);

/// What each platform allows when nobody has changed it. For Jetson, the shortest of its models.
inline constexpr double windows_default_ms = 2000;
inline constexpr double x11_default_ms = 7000;
inline constexpr double jetson_default_ms = 5000;

/// An empty optional means unknown.
struct WatchdogSettings {
  System system = System::gnu_linux;
  std::optional<bool> enabled;
  std::optional<double> limit_ms;
  std::string source;  ///< where `limit_ms` was read, or why it is unknown
  std::optional<bool> timeout_crashes_machine = false;

  bool has_tdr() const { return system == System::windows || system == System::wsl; }
};

WatchdogSettings tdr_settings(System system, const std::optional<platform::RegistryValues>& registry);

/// The settings for the GPU at `pci_bus_id`; with an empty one, for all. `root` is the file system's root.
WatchdogSettings read_watchdog_settings(const std::string& pci_bus_id,
                                        const std::filesystem::path& root = "/");

/// Whether a watchdog is armed on this GPU. The driver's flag and the settings must agree for a yes or no.
std::optional<bool> is_armed(const Gpu& gpu, const WatchdogSettings& settings);

/// "TCC", "WDDM", or "WDDM or MCDM". Nothing where there are no driver models.
std::optional<std::string> driver_model(const Gpu& gpu, const WatchdogSettings& settings);

/// The ways round the watchdog that exist on this system and GPU.
std::vector<std::string> remedies(const Gpu& gpu, const WatchdogSettings& settings);

}  // namespace watchdog::check
