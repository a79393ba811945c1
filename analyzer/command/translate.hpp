#pragma once

#include <optional>
#include <string>
#include <vector>

#include "command/toolkit.hpp"
#include "model/unit.hpp"

namespace watchdog::lint {

/// An entry of a compilation database. `file` is canonical.
struct Command {
  std::string directory;
  std::string file;
  std::vector<std::string> arguments;
};

/// Reduces an nvcc, GCC, Clang or MSVC command to what parsing needs, and adds what its compiler would.
/// Gives nothing for other languages, or for the steps that nvcc itself runs, which bear records.
std::optional<Unit> translate(const Command& command, ToolkitFinder& toolkits);

}  // namespace watchdog::lint
