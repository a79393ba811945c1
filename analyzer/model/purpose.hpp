#pragma once

#include <algorithm>

#include "model/unit.hpp"

namespace watchdog::lint {

/// Why a unit is read.
enum class Purpose {
  findings,
  /// Its functions may check the launches of another unit. Its loops are of no interest.
  context,
};

/// Whether the unit's device code has to be parsed. Only relocatable device code reaches another unit's.
inline bool needs_device_pass(const Unit& unit, Purpose purpose) {
  return unit.is_cuda() &&
         (purpose == Purpose::findings || std::ranges::count(unit.macros, "-D__CUDACC_RDC__") > 0);
}

}  // namespace watchdog::lint
