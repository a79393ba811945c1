#pragma once

#include <llvm/ADT/StringMap.h>

#include <vector>

#include "cache/snapshot.hpp"
#include "model/finding.hpp"

namespace watchdog::lint {

/// The lines of source files, without line ends or a byte order mark.
class SourceLines {
 public:
  explicit SourceLines(const Buffers& unsaved = {}) : files_(unsaved) {}

  /// Empty if there is no such line.
  llvm::StringRef at(const Location& location);

  /// Where a byte offset of a file lies.
  Location locate(const std::string& file, unsigned offset);

  /// How many UTF-16 code units stand before the location in its line, which is how editors and SARIF count.
  unsigned utf16_offset(const Location& location);

  /// The end of the word that starts at the location, or else of the letter there.
  Location end_of_word(Location location);

 private:
  const llvm::SmallVector<llvm::StringRef, 0>& lines_of(const std::string& file);

  Snapshot files_;
  llvm::StringMap<llvm::SmallVector<llvm::StringRef, 0>> lines_;
};

}  // namespace watchdog::lint
