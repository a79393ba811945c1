#pragma once

#include <llvm/Support/ThreadPool.h>

#include <mutex>

#include "cache/disk_cache.hpp"
#include "parse/head_text.hpp"
#include "parse/pass.hpp"

namespace watchdog::lint {

/// Keeps heads, so that a project's headers are parsed once for a file that is edited again and again, or for
/// many files that begin alike. Thread-safe.
class Heads {
 public:
  Heads(const DiskCache& cache, Snapshot& files, llvm::ThreadPoolInterface& pool)
      : cache_(cache), files_(files), pool_(pool) {}

  /// When to build a head that is not kept: before the pass, or on the pool for a later run.
  enum class Build { first, beside };

  /// The head for a pass, if there is one.
  std::optional<Head> for_pass(const Unit& unit, const HeadText& text, const Pass& pass, Trace& trace,
                               Build when);

 private:
  /// False if the cache has no current answer. It leaves `head` without bytes if there can be none.
  bool load(const std::string& key, Head& head, Trace& trace) const;
  /// Once in a run, and whoever comes meanwhile waits.
  void build(const std::string& key, const Unit& command, llvm::StringRef directives, const Pass& pass);

  const DiskCache& cache_;
  Snapshot& files_;
  llvm::ThreadPoolInterface& pool_;
  std::mutex mutex_;
  llvm::StringMap<std::once_flag> built_;
};

}  // namespace watchdog::lint
