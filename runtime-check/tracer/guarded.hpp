#pragma once

#include <cstdio>
#include <cstdlib>
#include <exception>

#include "common/exit_code.hpp"

namespace watchdog::check {

/// Runs tracer code for a caller that cannot take an exception: the driver, or a thread's start.
/// A tracer that cannot work or report ends the process, as it would otherwise pass unmeasured.
template <typename Function>
void guarded(const Function& function) noexcept {
  try {
    function();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "watchdog-check: the tracer failed: %s\n", error.what());
    std::_Exit(exit_code::unmeasured);
  }
}

}  // namespace watchdog::check
