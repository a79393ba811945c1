#pragma once

#include <functional>

#include "model/facts.hpp"
#include "model/settings.hpp"
#include "model/unit.hpp"
#include "parse/preambles.hpp"

namespace watchdog::lint {

/// Parses a unit as often as its code needs, and gathers the facts. A crash in Clang fails this unit only,
/// and so does `is_cancelled`, which may be empty. `preambles` has to expect the unit.
UnitFacts read_unit(const Unit& unit, const Settings& settings, Preambles& preambles, Trace& trace,
                    const std::function<bool()>& is_cancelled);

}  // namespace watchdog::lint
