// What a tracer learns. Parts from any number of moments and processes merge into a whole, in any order.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "common/gpu.hpp"

namespace watchdog::check {

using Dimensions = std::array<std::uint32_t, 3>;

/// The longest time, in milliseconds, for each grid size in blocks.
using TimesBySize = std::map<std::uint64_t, double>;

struct KernelTimes {
  std::uint64_t launches = 0;
  double max_ms = 0;
  Dimensions grid{};    ///< of the longest launch
  TimesBySize by_size;  ///< Only the largest sizes are kept, so that memory stays flat.

  void add(const Dimensions& launch_grid, double ms);
  void merge(const KernelTimes& other);
};

/// A kernel that was seen while it ran.
struct RunningKernel {
  std::set<std::string> names;  ///< More than one if the tracer could only narrow it down.
  Dimensions grid{};
  double at_least_ms = 0;
};

/// An error that ended a CUDA context.
struct Fault {
  int status = 0;
  std::optional<RunningKernel> kernel;
};

/// Launches of one kernel that CUDA did not accept.
struct Refusals {
  int status = 0;
  std::uint64_t count = 0;
  std::uint64_t noticed = 0;  ///< How many of them the program asked about.
};

struct Measurements {
  std::map<std::string, KernelTimes> kernels;  ///< by mangled name
  std::map<std::string, Refusals> refusals;    ///< by mangled name
  std::optional<RunningKernel> running;        ///< the longest seen
  std::optional<Fault> fault;
  std::set<Gpu> gpus;          ///< those that work was launched on
  std::set<std::string> gaps;  ///< reasons why something was not measured

  bool empty() const;
  void merge(const Measurements& other);
};

void write_measurements(const std::filesystem::path& path, const Measurements& measurements);
Measurements read_measurements(const std::filesystem::path& path);

/// Tracers talk to watchdog-check through files in one folder. Files outlast a crash, need no connection,
/// and work the same for every descendant on every system.
namespace spool {

inline constexpr const char* variable = "WATCHDOG_GUARD_SPOOL";
/// New Measurements. watchdog-check deletes the file once it has merged it.
inline constexpr const char* part = ".part";
/// Exists while the process has launched something that it has not reported.
inline constexpr const char* owing = ".owing";
/// Exists from the process's first CUDA call until its normal exit.
inline constexpr const char* live = ".live";

}  // namespace spool
}  // namespace watchdog::check
