// Runs a command with the tracer injected, and gathers what the tracers of its processes report.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/measurements.hpp"
#include "platform/platform.hpp"

namespace watchdog::check {

struct Supervised {
  Measurements measurements;
  std::optional<platform::ExitStatus> status;  ///< Empty if the command was ended before its own end.
  bool stopped = false;                        ///< `should_stop` asked for the end.
};

/// Asked about every 10 ms, with all that is known so far. True ends the process tree.
using ShouldStop = std::function<bool(const Measurements&)>;

enum class Tracing { off, on };

/// Whatever was launched and not timed, for any reason, is named in the result's `gaps`.
/// Throws UsageError if the command cannot be started.
Supervised supervise(const std::vector<std::string>& command, Tracing tracing, const ShouldStop& should_stop);

}  // namespace watchdog::check
