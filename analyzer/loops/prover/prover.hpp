// Proves loops bounded. Candidate measures come from a loop's exit tests and its variables. A measure that
// never rises rules out the rounds in which it falls, since there can be only so many of those. When no
// round is left, the loop is bounded.
#pragma once

#include <map>
#include <optional>

#include "loops/prover/invariants.hpp"

namespace watchdog::lint {

struct Proof {
  /// The Assumptions that it needs. It may need fewer, unless the fewest were asked for.
  unsigned assumed = 0;
  /// What falls, the most significant first. None if the loop never repeats, or ends for another reason.
  std::vector<Term> measures;
  /// The number of rounds, where it is known without a measure.
  Term trips = nullptr;
};

class Prover {
 public:
  explicit Prover(FunctionModel& model)
      : model_(model), terms_(model.terms), counters_(model), solver_(terms_) {}

  /// A proof under all the default assumptions, or under none.
  std::optional<Proof> prove(const Loop& loop);
  std::optional<Proof> prove_with_fewest_assumptions(const Loop& loop);

  /// The counter that is too narrow for its bound, if that is all that is wrong.
  const Counter* find_overflow(const Loop& loop);

  /// Whether the last failure may be for want of effort.
  bool ran_out() const { return ran_out_; }

  Counters& counters() { return counters_; }
  /// The view in which a loop is described to people.
  Assumptions& plain_view() { return theory(doubtful_assumptions | wide_counters).assumptions; }
  Solver& solver() { return solver_; }

 private:
  struct Theory {
    Theory(unsigned allowed, Prover& prover)
        : assumptions(allowed, prover.terms_, prover.counters_, prover.solver_),
          invariants(prover.model_, prover.counters_, assumptions, prover.solver_) {}
    Assumptions assumptions;
    Invariants invariants;
  };
  Theory& theory(unsigned allowed) { return theories_.try_emplace(allowed, allowed, *this).first->second; }
  std::optional<Proof> attempt(const Loop& loop, unsigned allowed);

  FunctionModel& model_;
  Terms& terms_;
  Counters counters_;
  Solver solver_;
  std::map<unsigned, Theory> theories_;
  bool ran_out_ = false;
};

}  // namespace watchdog::lint
