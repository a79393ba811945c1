#include "parse/held_kernels.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Sema.h>

#include "loops/model/callees.hpp"
#include "parse/execution_space.hpp"

namespace watchdog::lint {
namespace {

std::vector<Location*> locations_in(std::vector<LoopFact>& loops) {
  std::vector<Location*> locations;
  for (LoopFact& loop : loops) {
    locations.push_back(&loop.site.location);
    if (!loop.finding) continue;
    locations.push_back(&loop.finding->location);
    for (Note& note : loop.finding->notes) locations.push_back(&note.location);
  }
  return locations;
}

}  // namespace

void HeldKernels::see(const clang::Token& token) { tokens_.add(token, compiler_.getSourceManager()); }

void HeldKernels::consider(const clang::FunctionDecl& function) {
  // One that a header asks for would not come this way if the header were precompiled.
  if (!is_holding_ || !tokens_.is_in_source || !is_kernel(function)) return;
  compiler_.getSema().PendingInstantiations.pop_back();
  kernels_.push_back(&function);
}

std::optional<std::vector<LoopFact>> HeldKernels::recall(const ParsedUnit& unit,
                                                         const std::optional<KernelFacts>& known) {
  if (tokens_.is_opaque) return std::nullopt;
  context_.emplace(unit, compiler_.getPreprocessor(), tokens_, kernels_);
  if (!known || known->fingerprint != context_->fingerprint()) return std::nullopt;
  std::vector<LoopFact> loops = known->loops;
  context_->attach(locations_in(loops));
  return loops;
}

void HeldKernels::instantiate() {
  clang::Sema& sema = compiler_.getSema();
  is_holding_ = false;
  // The end of the unit has cleared it.
  sema.TUScope = sema.getCurScope();
  for (const clang::FunctionDecl* kernel : kernels_) {
    if (pass_.is_unwanted()) return;
    sema.PendingInstantiations.emplace_back(const_cast<clang::FunctionDecl*>(kernel),
                                            kernel->getPointOfInstantiation());
    sema.PerformPendingInstantiations();
  }
}

std::optional<KernelFacts> HeldKernels::remember(std::vector<LoopFact> loops, const ParsedUnit& added,
                                                 Callees& callees) const {
  if (!context_) return std::nullopt;
  // Device code that calls a host function is wrong, but is judged all the same.
  llvm::SetVector<const clang::FunctionDecl*> reached(added.functions.begin(), added.functions.end());
  callees.add_callees(reached);
  const auto is_covered = [&](const clang::FunctionDecl* each) { return context_->has_body_of(*each); };
  if (!llvm::all_of(reached, is_covered) || !context_->detach(locations_in(loops))) return std::nullopt;
  return KernelFacts{context_->fingerprint(), std::move(loops)};
}

}  // namespace watchdog::lint
