#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringRef.h>

#include <memory>
#include <mutex>

#include "model/unit.hpp"
#include "project/disk_cache.hpp"

namespace watchdog::lint {

/// Precompiled CUDA preludes, built once and kept between runs. Units share one even when their macros and
/// include paths differ, as long as none of those could have changed it. Thread-safe.
class Preludes {
 public:
  explicit Preludes(const DiskCache& cache);
  ~Preludes();

  /// The precompiled header for a pass, valid as long as this object. Empty if the prelude has to be parsed.
  llvm::StringRef for_pass(const Unit& unit, unsigned arch);

 private:
  struct Prelude;
  const Prelude& load_or_build(const Unit& recipe, unsigned arch);

  const DiskCache& cache_;
  std::mutex mutex_;
  llvm::StringMap<std::unique_ptr<Prelude>> preludes_;
};

}  // namespace watchdog::lint
