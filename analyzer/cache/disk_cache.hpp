#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/MemoryBuffer.h>

#include <memory>
#include <string>
#include <vector>

namespace watchdog::lint {

/// A hash of a list of texts, as hexadecimal digits.
std::string digest(llvm::ArrayRef<std::string> parts);

/// Bytes by key, kept between runs. It is only ever a shortcut: an entry that is missing, damaged or from
/// another build of the program is a miss, and a write that fails is dropped. Safe under concurrent runs.
class DiskCache {
 public:
  /// With no directory, nothing is kept. The entries of `others` are read first, and never changed.
  DiskCache(std::string directory, std::uint64_t size_cap, std::vector<std::string> others = {});

  struct Entry {
    std::unique_ptr<llvm::MemoryBuffer> file;
    /// Followed by a NUL, and aligned as Clang needs a precompiled header to be.
    llvm::StringRef content;
    llvm::StringRef checksum;
  };
  std::optional<Entry> read(const std::string& key) const;
  /// Returns the checksum of the content.
  std::string write(const std::string& key, llvm::StringRef content) const;
  bool keeps_entries() const { return !directory_.empty(); }

  /// Drops the entries used longest ago, down to the size cap.
  void prune() const;

 private:
  std::string directory_;
  std::uint64_t size_cap_;
  std::vector<std::string> sources_;
};

}  // namespace watchdog::lint
