#pragma once

#include <stdexcept>

namespace watchdog::lint {

/// Input that the run cannot start from. The message names the cause; the exit code is 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace watchdog::lint
