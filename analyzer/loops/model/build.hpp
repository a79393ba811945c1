#pragma once

#include <memory>

#include "loops/model/callees.hpp"
#include "loops/model/loop.hpp"

namespace watchdog::lint {

/// How much of its helpers goes into a function's model.
enum class Inlining {
  /// One-liners, which is enough for nearly every loop.
  light,
  thorough,
};

/// Runs `function` on symbols, and records the loops that it can reach.
std::unique_ptr<FunctionModel> model_loops(const clang::FunctionDecl& function, Callees& callees,
                                           Inlining inlining);

/// Models a recursive function as a loop over its parameters. Gives one loop for each recursive call in its
/// text, and then one, with no location, in which any of them may be made.
std::unique_ptr<FunctionModel> model_recursion(const clang::FunctionDecl& function, Callees& callees);

}  // namespace watchdog::lint
