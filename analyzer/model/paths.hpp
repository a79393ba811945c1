#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace watchdog::lint {

/// The one spelling of a path: absolute (from `base`, or else the working directory) and free of links.
std::string canonical_path(llvm::StringRef path, llvm::StringRef base = {});

/// While one of these lives, `canonical_path` resolves each path once, and may miss a link that changes.
class PathMemory {
 public:
  PathMemory();
  ~PathMemory();
  PathMemory(const PathMemory&) = delete;
  PathMemory& operator=(const PathMemory&) = delete;
};

/// Whether `path` is `directory` or lies below it. Both are canonical.
bool is_within(llvm::StringRef path, llvm::StringRef directory);

/// How many folders two canonical paths have in common.
std::size_t shared_folders(llvm::StringRef one, llvm::StringRef other);

/// Relative to the working directory if below it.
std::string display_path(llvm::StringRef path);

bool is_header(llvm::StringRef path);

/// In a folder that CMake's FetchContent or a package manager fills.
bool is_fetched_dependency(llvm::StringRef path);

}  // namespace watchdog::lint
