#pragma once

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/DenseMap.h>

#include <string>

#include "model/finding.hpp"

namespace watchdog::lint {

/// Answers whose code a Clang location is in, and where a person would look for it.
/// A location inside a macro counts as the place where the macro is used.
class SourceMap {
 public:
  SourceMap(const clang::SourceManager& sources, std::string main_file);

  /// The project's own code, as opposed to system headers and fetched dependencies. Only this is reported on.
  bool is_own(clang::SourceLocation location) const;

  /// Whether function bodies here are parsed: in own code, and in the headers of dependencies that
  /// handle CUDA statuses. Elsewhere only constexpr bodies and those with a deduced return type exist.
  bool has_bodies(clang::SourceLocation location) const;

  Location locate(clang::SourceLocation location) const;

  /// Tells the map where the toolkit's headers are. Their bodies are never parsed.
  void set_toolkit_dir(std::string directory) { toolkit_dir_ = std::move(directory); }

 private:
  struct File {
    std::string path;
    bool own = false;
    bool bodies = false;
  };
  const File& file_of(clang::SourceLocation location) const;

  const clang::SourceManager& sources_;
  std::string main_file_;
  std::string toolkit_dir_;
  mutable llvm::DenseMap<clang::FileID, File> files_;
};

}  // namespace watchdog::lint
