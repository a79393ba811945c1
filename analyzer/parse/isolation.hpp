#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

namespace watchdog::lint {

/// Runs `work` on a deep stack, and returns false if it crashed or overflowed even that.
bool run_isolated(llvm::function_ref<void()> work);

}  // namespace watchdog::lint
