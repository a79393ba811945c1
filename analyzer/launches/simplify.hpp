#pragma once

#include <vector>

#include "launches/flow.hpp"

namespace watchdog::lint {

/// Drops the steps and slots that no status can reach, and fills in `Step::known` and `Step::doomed`.
/// Returns the former index of each step that is left.
std::vector<unsigned> simplify(std::vector<Step>& steps, unsigned parameters);

/// For each step, those that lead to it, once for each edge.
std::vector<std::vector<unsigned>> predecessors_in(const std::vector<Step>& steps);

}  // namespace watchdog::lint
