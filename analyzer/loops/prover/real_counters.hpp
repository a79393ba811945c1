#pragma once

#include <optional>

#include "loops/model/loop.hpp"

namespace watchdog::lint {

/// A floating-point variable that is certain to pass its bound.
struct RealCounter {
  Term now;
  /// An upper limit on the rounds.
  Int trips;
  /// Whether that holds only if the start and the bound are finite.
  bool needs_finite_values;
};

/// Adding to a float stops changing it once it is large, so the step must be known to be large enough.
std::optional<RealCounter> find_real_counter(const Loop& loop);

}  // namespace watchdog::lint
