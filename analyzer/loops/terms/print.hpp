#pragma once

#include <string>

#include "loops/terms/term.hpp"

namespace watchdog::lint {

/// The term as a C programmer would write it, without conversions. Long ones are cut short.
std::string print(Term term);

}  // namespace watchdog::lint
