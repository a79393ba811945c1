#include "model/paths.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <mutex>

namespace watchdog::lint {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace {

std::mutex memory_mutex;
unsigned memory_users = 0;
llvm::StringMap<std::string> known_paths;

/// Empty if there is nothing at `absolute`.
std::string ask_system(llvm::StringRef absolute) {
  llvm::SmallString<256> real;
  return fs::real_path(absolute, real) ? "" : std::string(real);
}

/// The system would look at every folder on the way, each time.
const std::string& recall(llvm::StringRef absolute) {
  const auto [entry, added] = known_paths.try_emplace(absolute);
  std::string& real = entry->second;
  if (!added) return real;
  const auto [folder, name] = absolute.rsplit('/');
  if (folder.empty() || llvm::is_contained({"", ".", ".."}, name)) return real = ask_system(absolute);
  fs::file_status status;
  if (fs::status(absolute, status, /*follow=*/false)) return real;
  const std::string& above = recall(folder);
  return real = fs::is_symlink_file(status) || above.size() < 2 ? ask_system(absolute)
                                                                : above + '/' + name.str();
}

std::string real_path(llvm::StringRef absolute) {
  const std::scoped_lock lock(memory_mutex);
  return memory_users > 0 ? recall(absolute) : ask_system(absolute);
}

}  // namespace

PathMemory::PathMemory() {
  const std::scoped_lock lock(memory_mutex);
  ++memory_users;
}

PathMemory::~PathMemory() {
  const std::scoped_lock lock(memory_mutex);
  --memory_users;
  known_paths.clear();
}

std::string canonical_path(llvm::StringRef name, llvm::StringRef base) {
  llvm::SmallString<256> absolute(path::is_absolute(name) ? "" : base);
  path::append(absolute, name);
  if (std::string real = fs::make_absolute(absolute) ? "" : real_path(absolute); !real.empty()) return real;
  path::remove_dots(absolute, /*remove_dot_dot=*/true);
  return std::string(absolute);
}

bool is_within(llvm::StringRef name, llvm::StringRef directory) {
  if (directory.empty() || !name.consume_front(directory)) return false;
  return name.empty() || path::is_separator(name.front()) || path::is_separator(directory.back());
}

std::size_t shared_folders(llvm::StringRef one, llvm::StringRef other) {
  return std::count(one.begin(), std::ranges::mismatch(one, other).in1, '/');
}

std::string display_path(llvm::StringRef name) {
  static const std::string here = canonical_path(".");
  const bool below = name != here && path::has_parent_path(here) && is_within(name, here);
  return (below ? name.drop_front(here.size() + 1) : name).str();
}

bool is_header(llvm::StringRef name) {
  return llvm::is_contained({".cuh", ".h", ".hpp", ".hxx", ".hh", ".inl", ".inc", ".tpp", ".ipp"},
                            path::extension(name).lower());
}

bool is_fetched_dependency(llvm::StringRef name) {
  return std::any_of(path::begin(name), path::end(name), [](llvm::StringRef part) {
    return llvm::is_contained({"_deps", "vcpkg_installed", ".conan", ".conan2", "site-packages"}, part);
  });
}

}  // namespace watchdog::lint
