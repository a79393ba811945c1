#pragma once

#include <chrono>

namespace watchdog::check {

/// Milliseconds on a clock that never jumps and that all processes of a machine share.
inline double now_ms() {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

}  // namespace watchdog::check
