#pragma once

#include "parse/kernel_context.hpp"
#include "parse/pass.hpp"

namespace clang {
class CompilerInstance;
}

namespace watchdog::lint {

class Callees;

/// Holds back the instantiation of kernel templates until the rest of a unit is parsed. No other code needs
/// their bodies, so what was found in them before can stand in, if the edit since cannot have changed them.
class HeldKernels {
 public:
  HeldKernels(clang::CompilerInstance& compiler, const Pass& pass) : compiler_(compiler), pass_(pass) {}

  void see(const clang::Token& token);
  /// Clang has just queued the function for instantiation.
  void consider(const clang::FunctionDecl& function);

  bool empty() const { return kernels_.empty(); }

  // The rest is for the end of the parse, in this order. `unit` has to outlast this object's use.

  /// What was found in the kernels before, if that still holds.
  std::optional<std::vector<LoopFact>> recall(const ParsedUnit& unit,
                                              const std::optional<KernelFacts>& known);
  void instantiate();
  /// What to keep of the `loops` in the functions that were `added` by that, if they can be recalled.
  std::optional<KernelFacts> remember(std::vector<LoopFact> loops, const ParsedUnit& added,
                                      Callees& callees) const;

 private:
  clang::CompilerInstance& compiler_;
  const Pass& pass_;
  TokenRecord tokens_;
  std::vector<const clang::FunctionDecl*> kernels_;
  std::optional<KernelContext> context_;
  bool is_holding_ = true;
};

}  // namespace watchdog::lint
