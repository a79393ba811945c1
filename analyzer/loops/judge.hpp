#pragma once

#include <optional>
#include <vector>

#include "model/facts.hpp"
#include "model/settings.hpp"
#include "parse/parsed_unit.hpp"

namespace watchdog::lint {

class Callees;

/// Judges every loop and recursion in own code that can run on the GPU. Returns the place of a loop that
/// parse errors kept it from judging, if there is one.
std::optional<clang::SourceLocation> judge_loops(const ParsedUnit& unit, Callees& callees,
                                                 const std::vector<clang::SourceLocation>& errors,
                                                 const Settings& settings, std::vector<LoopFact>& facts);

}  // namespace watchdog::lint
