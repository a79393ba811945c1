// Prints a compilation database with its commands translated for clang-tidy.
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

#include "command/database.hpp"

namespace watchdog::lint {
namespace {

std::vector<std::string> clang_command(const Unit& unit) {
  std::vector<std::string> command{"clang", "--no-default-config", "-w", "-x",
                                   unit.language == Language::c ? "c" : "c++"};
  if (unit.is_cuda()) {
    command.back() = "cuda";
    const llvm::StringRef root =
        llvm::sys::path::parent_path(unit.toolkit.include_dir).split("/targets/").first;
    llvm::append_values(command, "--cuda-host-only", "--cuda-path=" + root.str(),
                        llvm::formatv("--cuda-gpu-arch=sm_{0}", unit.architectures.back() / 10).str());
  }
  llvm::append_range(command, unit.flags);
  llvm::append_range(command, unit.macros);
  for (const std::string& folder : unit.include_dirs) command.push_back("-I" + folder);
  for (const std::string& folder : unit.system_include_dirs) command.push_back("-isystem" + folder);
  for (const std::string& file : unit.forced_includes) llvm::append_values(command, "-include", file);
  llvm::append_values(command, "-c", unit.file);
  return command;
}

void print_database(const char* location) {
  ToolkitFinder toolkits("");
  llvm::json::Array entries;
  for (const Command& command : read_database(location)) {
    if (const std::optional<Unit> unit = translate(command, toolkits); unit && unit->error.empty()) {
      entries.push_back(llvm::json::Object{{"directory", unit->directory},
                                           {"file", unit->file},
                                           {"arguments", clang_command(*unit)},
                                           {"original", command.arguments}});
    }
  }
  llvm::outs() << llvm::json::Value(std::move(entries)) << '\n';
}

}  // namespace
}  // namespace watchdog::lint

int main(int argc, char** argv) {
  try {
    watchdog::lint::print_database(argc > 1 ? argv[1] : ".");
    return 0;
  } catch (const std::exception& error) {
    llvm::errs() << error.what() << '\n';
    return 2;
  }
}
