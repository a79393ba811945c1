#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>

#include "model/unit.hpp"

namespace watchdog::lint {

/// What a head is built from, and how a unit goes on from it.
struct HeadText {
  std::string directives;
  /// How many bytes of the source are passed over.
  unsigned size = 0;

  // The rest is for a shared head.

  bool is_shared = false;
  /// Where those bytes would have made Clang look first for a header.
  std::vector<std::string> lookups;
  /// If the head ends inside a header: the headers that are open there, and then the one that it ends with.
  /// The unit reads the open ones for itself, and passes over the last by its include guard.
  std::vector<std::string> chain;
};

/// Whether a precompiled header can stand for the start of the unit.
bool can_have_head(const Unit& unit);

/// The command that builds a head for the unit. That of a shared one names a file that is not there.
Unit head_command(Unit unit, bool is_shared);

// A null character must follow each `source`.

/// The directives that a file begins with, up to the last #include and the end of any conditional or `extern
/// "C"` block that it is in.
std::optional<HeadText> find_own_head(const Unit& unit, llvm::StringRef source);

/// The text as far as the end of its last #include, if it has any.
llvm::StringRef up_to_last_include(llvm::StringRef source);

}  // namespace watchdog::lint
