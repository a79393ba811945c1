#pragma once

#include <string>

#include "launches/launch_facts.hpp"

namespace watchdog::lint {

/// Whether the two differ at most in how far apart things are in `file`, as after an edit to a kernel or a
/// comment. Statuses then take the same paths through both.
bool have_same_outline(LaunchFacts one, LaunchFacts other, const std::string& file);

}  // namespace watchdog::lint
