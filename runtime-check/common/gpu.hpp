#pragma once

#include <string>

namespace watchdog::check {

/// What the driver says of a GPU.
struct Gpu {
  std::string name;
  std::string uuid;
  std::string pci_bus_id;
  std::string driver;
  bool has_run_time_limit = false;
  bool compute_preemption = false;
  bool tcc = false;

  auto operator<=>(const Gpu&) const = default;
};

}  // namespace watchdog::check
