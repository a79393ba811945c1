// Finds the #if branches that tell a debug build from a release build, from the text alone.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "launches/tokens.hpp"

namespace watchdog::lint {

/// What one conditional compiles in a debug build, and what in a release build. Either may be empty.
struct BuildBranches {
  Tokens debug;
  Tokens release;
};

/// How a macro behaves in a condition. No value means that it is not defined.
struct MacroValues {
  std::optional<std::int64_t> debug;
  std::optional<std::int64_t> release;
};

std::optional<std::int64_t> number_in(llvm::StringRef token);

/// The values of NDEBUG, _DEBUG, APP_DEBUG and the like; nothing for any other name.
std::optional<MacroValues> debug_macro_values(llvm::StringRef name);

/// The conditionals in a file's `tokens` that take different branches in the two builds.
std::vector<BuildBranches> find_build_branches(Tokens tokens,
                                               llvm::function_ref<MacroValues(llvm::StringRef)> values_of);

}  // namespace watchdog::lint
