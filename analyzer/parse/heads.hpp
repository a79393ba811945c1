#pragma once

#include <llvm/Support/ThreadPool.h>

#include "cache/disk_cache.hpp"
#include "parse/pass.hpp"

namespace watchdog::lint {

/// Keeps the heads of files that are being edited, so that the headers of such a file are parsed once.
class Heads {
 public:
  Heads(const DiskCache& cache, Snapshot& files, llvm::ThreadPoolInterface& pool)
      : cache_(cache), files_(files), pool_(pool) {}

  /// The head for a pass, if one is kept. If it is not, the pool builds it for a later run. Thread-safe.
  std::optional<Head> for_pass(const Unit& unit, const Pass& pass, Trace& trace) const;

 private:
  const DiskCache& cache_;
  Snapshot& files_;
  llvm::ThreadPoolInterface& pool_;
};

}  // namespace watchdog::lint
