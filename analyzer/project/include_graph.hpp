#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringRef.h>

#include <forward_list>
#include <string>
#include <vector>

#include "cache/snapshot.hpp"
#include "model/unit.hpp"

namespace watchdog::lint {

/// Which files a unit may include, found from the text alone and far faster than a parse.
/// Every branch of a conditional counts; an #include that names a macro does not. Not thread-safe.
class IncludeGraph {
 public:
  explicit IncludeGraph(Snapshot& files) : files_(files) {}

  struct Reach {
    /// The unit's file, then every file that it may reach outside the toolkit and the compiler's headers.
    std::vector<std::string> files;
    /// The included names that lead to no such file.
    std::vector<std::string> others;
    bool operator==(const Reach&) const = default;
  };
  const Reach& reach_of(const Unit& unit);
  const std::vector<std::string>& files_of(const Unit& unit) { return reach_of(unit).files; }

  Snapshot& snapshot() const { return files_; }
  /// Empty if the file cannot be read. Any thread may ask.
  llvm::StringRef text(llvm::StringRef path) { return files_.text(path); }

 private:
  struct Include {
    std::string name;
    bool quoted = false;
  };
  const std::vector<Include>& includes_in(llvm::StringRef path);
  /// The real path of `name` in `directory`, or nothing if it is not there.
  const std::string& find(llvm::StringRef directory, llvm::StringRef name);

  Snapshot& files_;
  llvm::StringMap<std::vector<Include>> includes_;
  llvm::StringMap<std::string> real_paths_;
  /// By the units' files.
  llvm::StringMap<std::forward_list<std::pair<Unit, Reach>>> reaches_;
};

}  // namespace watchdog::lint
