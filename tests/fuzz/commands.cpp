#include <llvm/ADT/StringExtras.h>

#include "command/translate.hpp"
#include "fuzzer.hpp"

void try_input(const std::string& text) {
  using namespace watchdog::lint;
  // An options file could be a device.
  if (text.contains("dev") || text.contains("proc")) return;
  static ToolkitFinder toolkits("");
  for (const char* compiler : {"nvcc", "clang++", "cl.exe"}) {
    Command command{"/nowhere", "/nowhere/a.cu", {compiler}};
    for (const llvm::StringRef word : llvm::split(text, '\n')) command.arguments.push_back(word.str());
    const std::optional<Unit> unit = translate(command, toolkits);
    if (!unit) continue;
    require(!unit->is_cuda() || (!unit->architectures.empty() && unit->architectures.front() > 0));
    for (const std::string& macro : unit->macros) require(macro.starts_with("-D") || macro.starts_with("-U"));
    for (const std::string& folder : unit->include_dirs) require(folder.starts_with('/'));
  }
}
