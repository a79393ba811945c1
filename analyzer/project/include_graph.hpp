#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/MemoryBuffer.h>

#include <memory>
#include <string>
#include <vector>

#include "model/unit.hpp"

namespace watchdog::lint {

/// Which files a unit may include, found from the text alone and far faster than a parse.
/// Every branch of a conditional counts; an #include that names a macro does not. Not thread-safe.
class IncludeGraph {
 public:
  /// The unit's file, then every file that it may reach outside the toolkit and the compiler's headers.
  std::vector<std::string> files_of(const Unit& unit);

  /// Empty if the file cannot be read.
  llvm::StringRef text(const std::string& path);

 private:
  struct Include {
    std::string name;
    bool quoted = false;
  };
  struct File {
    std::unique_ptr<llvm::MemoryBuffer> text;
    std::vector<Include> includes;
  };
  const File& load(const std::string& path);
  /// The real path of `name` in `directory`, or nothing if it is not there.
  const std::string& find(llvm::StringRef directory, llvm::StringRef name);

  llvm::StringMap<File> files_;
  llvm::StringMap<std::string> real_paths_;
};

}  // namespace watchdog::lint
