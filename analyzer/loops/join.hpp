#pragma once

#include <optional>
#include <span>

#include "model/facts.hpp"

namespace watchdog::lint {

/// Adds one verdict for each loop of the requested units, however many files and instantiations judged it.
void join_loops(std::span<const SharedFacts> units, std::span<const char> requested, Verdicts& verdicts);

/// Leaves one fact for each site: among those with the strongest evidence, the worst.
void merge_loop_facts(std::vector<LoopFact>& facts);

}  // namespace watchdog::lint
