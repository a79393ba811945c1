#pragma once

#include "model/unit.hpp"
#include "parse/preamble.hpp"

namespace watchdog::lint {

struct Precompiled {
  /// Empty if it could not be built.
  std::string bytes;
  PreambleIndex index;
};

/// Precompiles the prelude of `recipe` and then the library `headers`, without function bodies.
Precompiled precompile(Unit recipe, unsigned arch, const std::vector<std::string>& headers, Snapshot& files);

}  // namespace watchdog::lint
