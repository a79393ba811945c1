#pragma once

#include <llvm/ADT/StringRef.h>

#include "model/facts.hpp"
#include "model/settings.hpp"
#include "model/unit.hpp"

namespace watchdog::lint {

struct ArchThresholds;

/// One parse of a unit, and the rules that run on it.
struct Pass {
  /// The value of __CUDA_ARCH__, or 0 for host code.
  unsigned arch = 0;
  /// A device pass that also stands for the host, unless the code turns out to differ there.
  bool may_serve_host = false;
  bool legacy_prelude = false;
  llvm::StringRef precompiled;
};

struct PassOutcome {
  bool host_differs = false;
  bool wants_legacy = false;
};

/// Adds what the pass finds to `facts` and `thresholds`.
PassOutcome run_pass(const Unit& unit, const Pass& pass, const Settings& settings, UnitFacts& facts,
                     ArchThresholds& thresholds);

}  // namespace watchdog::lint
