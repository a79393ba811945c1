#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>

#include "model/unit.hpp"

namespace watchdog::lint {

/// What a head is built from: the directives that a file begins with, up to the last #include and the end of
/// any conditional that it is in.
struct HeadText {
  /// Nothing but #includes mean the same in every file of a folder. The unit then names a file that is not
  /// there.
  Unit unit;
  std::string directives;
  /// How many bytes of the source they stand for.
  unsigned size = 0;
};

// A null character must follow each `source`.

/// Nothing if the unit cannot have a head.
std::optional<HeadText> find_head_text(const Unit& unit, llvm::StringRef source);

bool head_has_every_include(const Unit& unit, llvm::StringRef source);

}  // namespace watchdog::lint
