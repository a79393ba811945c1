#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/MemoryBuffer.h>

#include <vector>

#include "model/finding.hpp"

namespace watchdog::lint {

/// The lines of source files, without line ends or a byte order mark.
class SourceLines {
 public:
  /// Empty if there is no such line.
  llvm::StringRef at(const Location& location);

 private:
  struct File {
    std::unique_ptr<llvm::MemoryBuffer> buffer;
    llvm::SmallVector<llvm::StringRef, 0> lines;
  };
  llvm::StringMap<File> files_;
};

}  // namespace watchdog::lint
