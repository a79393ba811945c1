#pragma once

#include "model/unit.hpp"
#include "parse/preamble.hpp"

namespace watchdog::lint {

struct Precompiled {
  /// Empty if it could not be built.
  std::string bytes;
  PreambleIndex index;
};

/// Precompiles the prelude of `recipe` and then the #include lines of `libraries`, without function bodies.
Precompiled precompile(Unit recipe, unsigned arch, const std::string& libraries, Snapshot& files);

}  // namespace watchdog::lint
