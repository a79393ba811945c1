#pragma once

#include "loops/prover/assumptions.hpp"

namespace watchdog::lint {

/// Facts about loop variables that hold in every round: their sign, and the way they move. Each is guessed,
/// and kept if it can be proved by induction.
class Invariants {
 public:
  Invariants(FunctionModel& model, Counters& counters, Assumptions& assumptions, Solver& solver)
      : model_(model), terms_(model.terms), counters_(counters), assumptions_(assumptions), solver_(solver) {}

  /// What is known in a round of `loop` that comes back to the top, as far as it bears on `subjects`.
  Term premise(const Loop& loop, llvm::ArrayRef<Term> subjects);

 private:
  /// The direction matters only to code after the loop.
  Term of(const Counter& counter, bool with_direction);
  Term is_first_round(const Loop& loop);
  /// For a variable that is computed from others alike before the loop and in it, as "width = high - low" is:
  /// that it equals this formula. Otherwise true.
  Term definition_of(const Loop& loop, const Variable& variable);

  FunctionModel& model_;
  Terms& terms_;
  Counters& counters_;
  Assumptions& assumptions_;
  Solver& solver_;
  llvm::DenseMap<const Counter*, Term> signs_;
  llvm::DenseMap<const Counter*, Term> directions_;
  llvm::DenseMap<const Loop*, Term> first_rounds_;
  unsigned depth_ = 0;
};

}  // namespace watchdog::lint
