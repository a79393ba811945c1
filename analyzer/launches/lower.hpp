#pragma once

#include <vector>

#include "launches/actions.hpp"

namespace watchdog::lint {

struct Flow {
  std::vector<Step> steps;
  /// For each step, the call that it stands for, or null.
  std::vector<const clang::Expr*> calls;
  std::vector<Slot> outputs;
  std::vector<Switch> switches;
};

/// Reduces a function's CFG to the steps that can touch a status.
Flow lower(const PassContext& pass, const clang::FunctionDecl& function, const clang::ParentMap& parents,
           std::vector<DebugCheck> debug_checks);

}  // namespace watchdog::lint
