#include "command/database.hpp"

#include <clang/Tooling/JSONCompilationDatabase.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

#include "model/paths.hpp"
#include "model/usage_error.hpp"

namespace watchdog::lint {
namespace {

constexpr const char* database_name = "/compile_commands.json";
constexpr int max_nesting = 64;

/// Clang reads the database as YAML, which takes a file cut short for a shorter one.
std::string json_error(llvm::StringRef text) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\\')
      ++at;
    else if (text[at] == '"')
      quoted = !quoted;
    else if (!quoted && (text[at] == ']' || text[at] == '}'))
      --depth;
    else if (!quoted && (text[at] == '[' || text[at] == '{') && ++depth > max_nesting)
      return "nested more than 64 deep";
  }
  auto json = llvm::json::parse(text);
  return json ? "" : llvm::toString(json.takeError());
}

}  // namespace

std::vector<Command> read_database(llvm::StringRef location) {
  std::string file = canonical_path(location);
  if (llvm::sys::fs::is_directory(file)) file += database_name;
  const auto buffer = llvm::MemoryBuffer::getFile(file);
  if (!buffer) {
    throw UsageError("cannot read '" + file + "': " + buffer.getError().message() +
                     "; CMake writes it when given -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
  }
  llvm::StringRef text = (*buffer)->getBuffer();
  text.consume_front("\xEF\xBB\xBF");

  std::string error = json_error(text);
  using clang::tooling::JSONCommandLineSyntax;
  const auto database = error.empty() ? clang::tooling::JSONCompilationDatabase::loadFromBuffer(
                                            text, error, JSONCommandLineSyntax::AutoDetect)
                                      : nullptr;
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
