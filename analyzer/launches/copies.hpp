#pragma once

#include "launches/launch_facts.hpp"

namespace watchdog::lint {

/// Finishes the functions from `first` on, whose steps still give callees by their index in the unit. Most
/// instantiations of a template have the same steps, and these are kept once.
void share_steps(LaunchFacts& facts, unsigned first);

}  // namespace watchdog::lint
