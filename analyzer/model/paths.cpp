#include "model/paths.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace watchdog::lint {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

std::string canonical_path(llvm::StringRef name, llvm::StringRef base) {
  llvm::SmallString<256> absolute(path::is_absolute(name) ? "" : base);
  path::append(absolute, name);
  llvm::SmallString<256> real;
  if (!fs::make_absolute(absolute) && !fs::real_path(absolute, real)) return std::string(real);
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
