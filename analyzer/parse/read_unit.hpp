#pragma once

#include "model/facts.hpp"
#include "model/settings.hpp"
#include "model/unit.hpp"
#include "parse/preludes.hpp"

namespace watchdog::lint {

/// Parses a unit as often as its code needs, and gathers the facts. A crash in Clang fails this unit only.
UnitFacts read_unit(const Unit& unit, const Settings& settings, Preludes& preludes);

}  // namespace watchdog::lint
