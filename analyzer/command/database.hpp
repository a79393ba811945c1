#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

#include "command/translate.hpp"

namespace watchdog::lint {

/// The compile_commands.json in a folder. Any other path stands for itself.
std::string database_file(llvm::StringRef location);

/// Reads a compile_commands.json, given it or its folder. Throws UsageError if it is missing or broken.
std::vector<Command> read_database(llvm::StringRef location);

/// The nearest compile_commands.json at or above `start`, directly in a folder or in its build/.
std::optional<std::string> find_database(llvm::StringRef start);

}  // namespace watchdog::lint
