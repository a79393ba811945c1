#include "command/toolkit.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

#include "model/paths.hpp"
#include "model/usage_error.hpp"

namespace watchdog::lint {
namespace {

std::optional<Toolkit> read_toolkit(const std::string& directory) {
  // A folder such as /usr/local/include may hold only links to the toolkit's headers.
  const std::string file = canonical_path("cuda_runtime_api.h", directory);
  const auto header = llvm::MemoryBuffer::getFile(file);
  if (!header) return std::nullopt;
  llvm::StringRef number = (*header)->getBuffer().split("#define CUDART_VERSION").second.ltrim();
  unsigned version = 0;
  if (number.consumeInteger(10, version)) return std::nullopt;
  const std::string home = llvm::sys::path::parent_path(file).str();
  // Where packages are linked together, as in conda or Nix, only the folder of links has all of the headers.
  const bool is_whole = llvm::sys::fs::exists(home + "/crt/host_defines.h");
  return Toolkit{is_whole ? home : canonical_path(directory), version / 1000, version % 1000 / 10};
}

}  // namespace

ToolkitFinder::ToolkitFinder(llvm::StringRef cuda_path) {
  if (cuda_path.empty()) return;
  chosen_ = under_root(cuda_path);
  if (!chosen_)
    throw UsageError("no CUDA toolkit in '" + cuda_path.str() + "': include/cuda_runtime_api.h is missing");
}

std::optional<Toolkit> ToolkitFinder::in_include_dir(const std::string& directory) {
  const auto [entry, added] = by_include_dir_.try_emplace(directory);
  if (added) entry->second = read_toolkit(directory);
  return entry->second;
}

std::optional<Toolkit> ToolkitFinder::under_root(llvm::StringRef root) {
  if (root.empty()) return std::nullopt;
  for (const char* below : {"/include", "/targets/x86_64-linux/include", "/targets/sbsa-linux/include",
                            "/targets/aarch64-linux/include"}) {
    if (auto toolkit = in_include_dir(root.str() + below)) return toolkit;
  }
  return std::nullopt;
}

std::optional<Toolkit> ToolkitFinder::beside_compiler(llvm::StringRef compiler) {
  if (compiler.empty()) return std::nullopt;
  const auto program = llvm::sys::findProgramByName(compiler);
  if (!program) return std::nullopt;
  using llvm::sys::path::parent_path;
  return under_root(parent_path(parent_path(canonical_path(*program))));
}

std::optional<Toolkit> ToolkitFinder::find(llvm::StringRef root, llvm::StringRef compiler) {
  if (chosen_) return chosen_;
  const auto [entry, added] = by_command_.try_emplace((root + "\n" + compiler).str());
  std::optional<Toolkit>& toolkit = entry->second;
  if (!added) return toolkit;
  toolkit = under_root(root);
  // A bare "nvcc" says no more than PATH does, and the variables come before PATH.
  if (!toolkit && llvm::sys::path::has_parent_path(compiler)) toolkit = beside_compiler(compiler);
  for (const char* variable : {"CUDA_PATH", "CUDA_HOME"}) {
    if (!toolkit) toolkit = under_root(llvm::sys::Process::GetEnv(variable).value_or(""));
  }
  if (!toolkit) toolkit = beside_compiler("nvcc");
  if (!toolkit) toolkit = under_root("/usr/local/cuda");
  return toolkit;
}

}  // namespace watchdog::lint
