#pragma once

#include <llvm/ADT/StringRef.h>

#include "model/rule.hpp"
#include "model/settings.hpp"

namespace watchdog::lint {

/// The settings in the nearest .watchdog-guard.yaml at or above `start`, or else the defaults.
/// Throws UsageError if that file is broken or has an unknown key.
Settings read_settings(llvm::StringRef start);

bool is_excluded(llvm::StringRef file, const Settings& settings);

/// The last glob in `checks` that matches decides. Throws UsageError for a glob that matches no rule.
bool is_enabled(Rule rule, llvm::StringRef checks);

}  // namespace watchdog::lint
