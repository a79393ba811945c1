// Turns what was measured into a verdict.
#pragma once

#include <optional>

#include "common/measurements.hpp"
#include "limits/limit.hpp"
#include "report/report.hpp"

namespace watchdog::check {

struct Rules {
  Budget budget;
  double kill_after_ms = 0;
  bool allow_no_kernels = false;
};

/// Whether a kernel has been running for as long as the rules allow.
bool must_kill(const Measurements& measurements, const Rules& rules);

/// Fills in all of a Run but its name, command and exit code.
Run judge(const Measurements& measurements, const Rules& rules, bool killed);

}  // namespace watchdog::check
