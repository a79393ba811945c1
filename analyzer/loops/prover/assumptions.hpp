// What a proof may take for granted, applied to a function's loops.
#pragma once

#include "loops/prover/counters.hpp"
#include "loops/prover/solver.hpp"

namespace watchdog::lint {

enum Assumption : unsigned {
  moderate_bound = 1U << 0,
  positive_step = 1U << 1,
  small_wide_bound = 1U << 2,
  right_side = 1U << 3,
  /// --strict allows none of the four above, and all of the three below.
  doubtful_assumptions = (1U << 4) - 1,
  steady_memory = 1U << 4,
  clock_advances = 1U << 5,
  lock_free_progress = 1U << 6,
  /// Never part of a verdict. It tells whether a narrow counter is all that stands in the way.
  wide_counters = 1U << 7,
};

/// The loops of a function, seen under one set of assumptions.
class Assumptions {
 public:
  Assumptions(unsigned allowed, Terms& terms, Counters& counters, Solver& solver)
      : allowed_(allowed), terms_(terms), counters_(counters), solver_(solver) {}

  bool allow(Assumption assumption) const { return (allowed_ & assumption) != 0; }
  bool ignore_wrapping_of(const Counter& counter) const;

  /// The term without the wraps that are assumed away.
  Term view(Term term);
  /// The loop's `repeats` in that view, with each vote standing for what was voted on.
  Term repeats(const Loop& loop);

  /// A term of this view at the top of the next round, or of the first. Data read in the round is read anew.
  Term in_next_round(const Loop& loop, Term term);
  Term in_first_round(const Loop& loop, Term term);

  /// What is assumed of the loop's steps and of where it starts.
  Term about(const Loop& loop);

  /// If a loop's term changes by the same constant in each round that changes it, that constant; else 0.
  Int constant_step(const Loop& loop, Term term);

 private:
  void assume_steps(const Loop& loop, Term test, std::vector<Term>& assumed);
  void assume_positive(const Loop& loop, Term step, std::vector<Term>& assumed);

  unsigned allowed_;
  Terms& terms_;
  Counters& counters_;
  Solver& solver_;
  Terms::Replacements views_;
  llvm::DenseMap<const Loop*, Terms::Replacements> next_rounds_;
  llvm::DenseMap<const Loop*, Term> assumed_;
};

}  // namespace watchdog::lint
