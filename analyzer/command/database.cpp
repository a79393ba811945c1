#include "command/database.hpp"

#include <clang/Tooling/JSONCompilationDatabase.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

#include "model/files.hpp"
#include "model/paths.hpp"
#include "model/usage_error.hpp"

namespace watchdog::lint {
namespace {

constexpr const char* database_name = "/compile_commands.json";

}  // namespace

std::string database_file(llvm::StringRef location) {
  const std::string path = canonical_path(location);
  return llvm::sys::fs::is_directory(path) ? path + database_name : path;
}

std::vector<Command> read_database(llvm::StringRef location) {
  const std::string file = database_file(location);
  if (!llvm::sys::fs::exists(file))
    throw UsageError("there is no '" + file +
                     "'; CMake writes it when given -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
  // Clang reads the database as YAML, which takes a file that was cut short for a shorter one.
  read_json(file, "a compilation database");
  std::string error;
  const auto database = clang::tooling::JSONCompilationDatabase::loadFromBuffer(
      read_text(file), error, clang::tooling::JSONCommandLineSyntax::AutoDetect);
  if (!database) throw UsageError("'" + file + "' is not a compilation database: " + error);

  std::vector<Command> commands;
  for (clang::tooling::CompileCommand& entry : database->getAllCompileCommands()) {
    const std::string directory = canonical_path(entry.Directory, llvm::sys::path::parent_path(file));
    commands.push_back({directory, canonical_path(entry.Filename, directory), std::move(entry.CommandLine)});
  }
  return commands;
}

std::optional<std::string> find_database(llvm::StringRef start) {
  for (llvm::StringRef folder = start; !folder.empty(); folder = llvm::sys::path::parent_path(folder)) {
    for (const char* below : {"", "/build"}) {
      const std::string file = folder.str() + below + database_name;
      if (llvm::sys::fs::exists(file)) return canonical_path(file);
    }
  }
  return std::nullopt;
}

}  // namespace watchdog::lint
