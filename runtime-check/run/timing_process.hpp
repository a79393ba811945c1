// The timing kernel, run in a child process: a watchdog's reset ruins the CUDA state of its process.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "run/supervisor.hpp"

namespace watchdog::check {

struct TimingRun {
  std::optional<int> status;  ///< The result of the wait for the kernel. Empty if the wait never returned.
  std::optional<double> ms;   ///< From the launch until the wait returned or the child was ended.
  Measurements measurements;
};

/// `should_stop` gets the time since the launch. A child that overstays `ms` by far is ended in any case.
TimingRun run_timing_kernel(int gpu_index, double ms, Tracing tracing,
                            const std::function<bool(double elapsed_ms, const Measurements&)>& should_stop);

/// The child's side: the hidden command `watchdog-check timing-kernel`.
inline constexpr const char* timing_kernel_command = "timing-kernel";
void timing_kernel_main(int gpu_index, double ms, const std::filesystem::path& directory);

}  // namespace watchdog::check
