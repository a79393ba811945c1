#pragma once

#include "launches/launch_facts.hpp"
#include "parse/parsed_unit.hpp"

namespace clang {
class Preprocessor;
}

namespace watchdog::lint {

/// Adds this pass's facts to those of the unit's earlier passes.
void collect_launches(const ParsedUnit& unit, clang::Preprocessor& preprocessor, LaunchFacts& facts);

}  // namespace watchdog::lint
