#include "command/host_compiler.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

#include <filesystem>
#include <map>
#include <mutex>

#include "model/paths.hpp"

namespace watchdog::lint {
namespace {

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

constexpr unsigned seconds_to_answer = 10;

bool is_named_like_gcc(StringRef program) {
  const StringRef name = path::filename(program).rtrim("0123456789.-");
  return std::ranges::contains(std::array{"g++", "gcc", "c++", "cc"}, name.substr(name.rfind('-') + 1));
}

bool is_on_path(StringRef program) {
  const std::string folders = llvm::sys::Process::GetEnv("PATH").value_or("");
  return llvm::any_of(llvm::split(folders, ':'), [&](StringRef folder) {
    return folder.starts_with("/") && fs::equivalent(folder, path::parent_path(program));
  });
}

std::string ask_for_installation(const std::string& program) {
  llvm::SmallString<128> answer;
  if (fs::createTemporaryFile("watchdog-lint", "", answer)) return {};
  const llvm::FileRemover remover(answer);
  llvm::sys::ExecuteAndWait(program, {program, "-print-libgcc-file-name"}, std::nullopt,
                            {{""}, {answer}, {""}}, seconds_to_answer);
  const auto text = llvm::MemoryBuffer::getFile(answer);
  const StringRef library = text ? (*text)->getBuffer().trim() : "";
  return library.starts_with("/") ? canonical_path(path::parent_path(library)) : "";
}

/// GCC keeps itself in lib/gcc/TRIPLE/VERSION, and its name may give either of those.
std::string find_installation(const std::string& program) {
  const std::filesystem::path real = canonical_path(program);
  const std::string name = real.filename();
  std::map<std::tuple<bool, bool, int>, std::string> found;
  std::error_code ignored;
  for (const char* libraries : {"lib/gcc", "lib/gcc-cross", "lib64/gcc"}) {
    for (const auto& triple :
         std::filesystem::directory_iterator(real.parent_path().parent_path() / libraries, ignored)) {
      for (const auto& version : std::filesystem::directory_iterator(triple, ignored)) {
        int major = 0;
        if (StringRef(version.path().filename().native()).consumeInteger(10, major)) continue;
        found[{name.starts_with(triple.path().filename().native()),
               name.ends_with("-" + std::to_string(major)), major}] = version.path();
      }
    }
  }
  return found.empty() ? "" : found.rbegin()->second;
}

std::vector<std::string> flags_for(std::string program) {
  if (fs::is_directory(program)) program += "/gcc";
  const llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName(program);
  if (!found || !is_named_like_gcc(*found) || !fs::can_execute(*found)) return {};
  const std::string install = is_on_path(*found) ? ask_for_installation(*found) : find_installation(*found);
  if (install.empty() || !fs::exists(install + "/crtbegin.o")) return {};
  const StringRef target = path::filename(path::parent_path(install));
  const llvm::Triple triple(llvm::Triple::normalize(target));
  // Clang cannot be told to find MinGW's headers this way.
  if (triple.isOSWindows()) return {};
  std::vector<std::string> flags{"--gcc-install-dir=" + install};
  if (triple.getArch() != llvm::Triple(llvm::sys::getDefaultTargetTriple()).getArch())
    flags.push_back("--target=" + target.str());
  return flags;
}

}  // namespace

std::vector<std::string> library_flags(StringRef compiler, StringRef directory) {
  if (compiler.empty()) return {};
  static std::mutex mutex;
  static std::map<std::string, std::vector<std::string>> known;
  const std::scoped_lock lock(mutex);
  const bool is_relative = compiler.contains('/') && !compiler.starts_with("/");
  const auto [entry, added] =
      known.try_emplace(is_relative ? (directory + "/" + compiler).str() : compiler.str());
  if (added) entry->second = flags_for(entry->first);
  return entry->second;
}

}  // namespace watchdog::lint
