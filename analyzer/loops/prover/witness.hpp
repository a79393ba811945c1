#pragma once

#include <optional>
#include <vector>

#include "loops/model/loop.hpp"

namespace watchdog::lint {

/// Inputs for which a loop is reached and never ends.
struct Witness {
  /// Parameters and launch values. Empty if any will do.
  std::vector<std::pair<Term, Int>> inputs;
  /// No round can take an exit.
  bool has_no_exit = false;
  /// Otherwise: the values that the loop's variables come back to, and after how many rounds.
  std::vector<std::pair<Term, Int>> state;
  std::size_t period = 0;
};

/// Runs the loop in C's integer widths on likely inputs, until its state repeats. Whatever depends on memory
/// or floats counts as unknown, and a round that might exit for that reason is no witness.
std::optional<Witness> find_witness(FunctionModel& model, const Loop& loop);

}  // namespace watchdog::lint
