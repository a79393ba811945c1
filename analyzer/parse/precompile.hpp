#pragma once

#include <set>
#include <string>
#include <vector>

#include "model/unit.hpp"

namespace watchdog::lint {

/// A precompiled header, and all that it depends on.
struct Precompiled {
  /// Empty if it could not be built.
  std::string header;
  std::set<std::string> files;
  /// The names in its #include directives.
  std::set<std::string> include_names;
  /// Every identifier that the preprocessor saw. No other macro could have changed the header.
  std::vector<std::string> identifiers;
};

/// Precompiles the prelude and the forced includes of `recipe`, without function bodies.
Precompiled precompile(Unit recipe, unsigned arch);

}  // namespace watchdog::lint
