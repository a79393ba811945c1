#pragma once

#include "parse/pass.hpp"

namespace watchdog::lint {

struct PrecompiledHead {
  /// Empty if a pass could come out differently with it than without, as after an error.
  std::string bytes;
  HeadNotes notes;
};

/// Parses `directives` in place of the unit's file, as `pass` would, which has to have a preamble.
PrecompiledHead precompile_head(const Unit& unit, const Pass& pass, llvm::StringRef directives, Trace& trace);

}  // namespace watchdog::lint
