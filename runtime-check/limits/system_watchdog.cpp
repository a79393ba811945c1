#include "limits/system_watchdog.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cstdlib>
#include <map>
#include <sstream>

#include "common/files.hpp"

namespace watchdog::check {
namespace {

namespace fs = std::filesystem;

std::optional<std::string> try_read(const fs::path& path) try {
  return boost::trim_copy(read_file(path));
} catch (const std::runtime_error&) {
  return std::nullopt;
}

/// Decimal, or hexadecimal after 0x, as the driver reads them.
std::optional<double> parse_number(const std::string& text) {
  char* end = nullptr;
  const auto number = std::strtoull(text.c_str(), &end, 0);
  if (text.empty() || text.front() == '-' || *end != '\0') return std::nullopt;
  return static_cast<double>(number);
}

/// Whether `written`, which is [[domain:]bus:]slot.function, names the GPU at `pci_bus_id`.
bool names_gpu(const std::string& written, const std::string& pci_bus_id) {
  const auto numbers = [](const std::string& address) {
    std::vector<unsigned long> fields;
    std::istringstream stream(address);
    for (unsigned long field = 0; stream >> std::hex >> field; stream.ignore()) fields.push_back(field);
    fields.insert(fields.begin(), 4 - std::min<std::size_t>(4, fields.size()), 0);
    return fields;
  };
  return !pci_bus_id.empty() && numbers(written) == numbers(pci_bus_id);
}

/// The driver's `Name=value` overrides for one GPU, with the names in lower case.
std::map<std::string, std::string> registry_dwords(const std::string& parameters,
                                                   const std::string& pci_bus_id) {
  std::map<std::string, std::string> values;
  for (const std::string_view parameter : {"RegistryDwords: \"", "RegistryDwordsPerDevice: \""}) {
    const auto start = parameters.find(parameter);
    if (start == std::string::npos) continue;
    const std::string rest = parameters.substr(start + parameter.size());
    std::istringstream list(rest.substr(0, rest.find('"')));
    bool applies = true;
    for (std::string item; std::getline(list, item, ';');) {
      const auto equals = item.find('=');
      const std::string name = boost::to_lower_copy(boost::trim_copy(item.substr(0, equals)));
      const std::string value = boost::trim_copy(item.substr(equals + 1));
      if (name == "pci") applies = names_gpu(value, pci_bus_id);
      if (applies) values[name] = value;
    }
  }
  return values;
}

WatchdogSettings linux_settings(const fs::path& root, const std::string& pci_bus_id) {
  const auto parameters = try_read(root / "proc/driver/nvidia/params");
  if (!parameters) return {.source = "/proc/driver/nvidia/params cannot be read"};
  auto values = registry_dwords(*parameters, pci_bus_id);
  WatchdogSettings settings{.enabled = parse_number(values["rmrcwatchdog"]) != 0.0,
                            .limit_ms = x11_default_ms,
                            .source = "the NVIDIA driver's default"};
  // The driver takes zero as a request for its default.
  if (const std::string& timeout = values["rmwatchdogtimeout"];
      !timeout.empty() && parse_number(timeout) != 0.0) {
    const auto seconds = parse_number(timeout);
    settings.limit_ms = seconds ? std::optional(*seconds * 1000) : std::nullopt;
    settings.source = fmt::format("RmWatchDogTimeOut={} in /proc/driver/nvidia/params", timeout);
  }
  return settings;
}

WatchdogSettings jetson_settings(const fs::path& root) {
  const fs::path folder = "sys/kernel/debug/gpu.0";
  const auto enabled = try_read(root / folder / "timeouts_enabled");
  const auto limit_ms = parse_number(try_read(root / folder / "ch_wdt_init_limit_ms").value_or(""));
  WatchdogSettings settings{.system = System::jetson,
                            .source = fmt::format("/{}/ch_wdt_init_limit_ms", folder.generic_string())};
  if (enabled == "Y" || enabled == "N") settings.enabled = enabled == "Y";
  if (limit_ms > 0.0) {
    settings.limit_ms = limit_ms;
  } else {
    settings.source += limit_ms ? " is 0" : " cannot be read; it needs root";
  }
  return settings;
}

}  // namespace

std::string_view system_name(System system) {
  constexpr std::string_view names[] = {"windows", "wsl2", "linux", "jetson"};
  return names[static_cast<int>(system)];
}

WatchdogSettings tdr_settings(System system, const std::optional<platform::RegistryValues>& registry) {
  if (!registry) {
    return {.system = system,
            .source = system == System::wsl ? "reg.exe cannot be run to read the host's registry"
                                            : "the registry cannot be read",
            .timeout_crashes_machine = std::nullopt};
  }
  const auto value = [&](std::string_view name) -> std::optional<std::uint32_t> {
    for (const auto& [each, number] : *registry) {
      if (boost::iequals(each, name)) return number;
    }
    return std::nullopt;
  };
  const auto level = value("TdrLevel");
  const auto delay = value("TdrDelay");
  const bool ignores_timeouts = value("TdrDebugMode") == 1U;
  // TdrLevel 1 is a bug check, and TdrDebugMode 0 stops the machine for a kernel debugger.
  WatchdogSettings settings{
      .system = system,
      .enabled = level != 0U && !ignores_timeouts,
      .limit_ms = windows_default_ms,
      .source = "Windows' default TdrDelay",
      .timeout_crashes_machine = level == 1U || value("TdrDebugMode") == 0U || value("TdrLimitCount") == 0U};
  if (delay) {
    settings.limit_ms = *delay > 0 ? std::optional(*delay * 1000.0) : std::nullopt;
    settings.source = fmt::format("TdrDelay={} in the registry", *delay);
  }
  return settings;
}

WatchdogSettings read_watchdog_settings(const std::string& pci_bus_id, const fs::path& root) {
  if (platform::is_windows) return tdr_settings(System::windows, platform::read_graphics_drivers_key());
  const auto exists = [&](const char* path) {
    std::error_code unreadable;
    return fs::exists(root / path, unreadable);
  };
  if (exists("dev/dxg")) return tdr_settings(System::wsl, platform::read_graphics_drivers_key());
  if (exists("etc/nv_tegra_release") || exists("sys/module/nvgpu")) return jetson_settings(root);
  return linux_settings(root, pci_bus_id);
}

std::optional<bool> is_armed(const Gpu& gpu, const WatchdogSettings& settings) {
  if (gpu.tcc) return false;
  if (settings.enabled == false) return gpu.has_run_time_limit ? std::nullopt : std::optional(false);
  if (gpu.has_run_time_limit) return true;
  // Only on desktop Linux does the driver's "no" settle it: MCDM has TDR too, and Orin has nvgpu's watchdog.
  if (settings.system == System::gnu_linux) return false;
  return settings.system == System::jetson ? settings.enabled : std::nullopt;
}

std::optional<std::string> driver_model(const Gpu& gpu, const WatchdogSettings& settings) {
  if (!settings.has_tdr()) return std::nullopt;
  if (gpu.tcc) return "TCC";
  return gpu.has_run_time_limit ? "WDDM" : "WDDM or MCDM";
}

std::vector<std::string> remedies(const Gpu& gpu, const WatchdogSettings& settings) {
  std::vector<std::string> ways;
  ways.emplace_back(
      "Split long work into short launches (watchdog_guard/slices.cuh). Only this also helps on your users' "
      "machines.");
  if (is_armed(gpu, settings) == false) return ways;
  if (settings.has_tdr()) {
    ways.push_back(fmt::format("Raise TdrDelay (REG_DWORD, in seconds) under HKLM\\{}{}, and reboot.",
                               platform::graphics_drivers_key,
                               settings.system == System::wsl ? " on the host" : ""));
    if (settings.system == System::windows && !boost::icontains(gpu.name, "GeForce")) {
      ways.emplace_back("If this card offers TCC and drives no display, switch to it: nvidia-smi -dm TCC.");
    }
    ways.emplace_back(
        "Compute on a second GPU that the desktop is not extended onto. Under WDDM or MCDM it keeps "
        "its watchdog, but a reset spares the display.");
  } else if (settings.system == System::jetson) {
    ways.emplace_back("As root, write N to /sys/kernel/debug/gpu.0/timeouts_enabled.");
  } else {
    ways.emplace_back("Compute on a second GPU that the desktop is not extended onto.");
    ways.emplace_back(
        "Leave the graphical session, or under X set Option \"Interactive\" \"off\" for this GPU.");
  }
  return ways;
}

}  // namespace watchdog::check
