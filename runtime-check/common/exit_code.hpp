#pragma once

#include <stdexcept>

namespace watchdog::check {

namespace exit_code {

inline constexpr int usage = 2;
inline constexpr int no_gpu = 77;
inline constexpr int over_budget = 124;
inline constexpr int unmeasured = 125;

}  // namespace exit_code

/// The request cannot be carried out as it stands. Any other exception means "could not measure".
struct UsageError : std::runtime_error {
  using runtime_error::runtime_error;
};

/// Calls `function`, whose failure can only come from a file that the user named.
template <typename Function>
auto with_user_file(const Function& function) try {
  return function();
} catch (const std::runtime_error& error) {
  throw UsageError(error.what());
}

}  // namespace watchdog::check
