#pragma once

#include <llvm/ADT/ArrayRef.h>

#include "loops/terms/terms.hpp"

namespace watchdog::lint {

/// Decides conditions with Z3, within an effort that is counted in steps and so is the same on every machine.
class Solver {
 public:
  explicit Solver(Terms& terms) : terms_(terms) {}

  /// Whether `claim` is certain to hold wherever `premise` does. Premises that do not bear on it are left
  /// out.
  bool proves(Term premise, Term claim);

  /// Whether what `premise` says of the very unknowns in `claim` rules it out.
  bool contradicts(Term premise, Term claim);

  /// Whether `condition` can never hold.
  bool refutes(Term condition);

  /// Starts the count of questions for one loop.
  void renew_budget();
  bool ran_out() const { return ran_out_; }

  /// Whether bit tricks get a second, slower try in the theory of bit-vectors.
  bool use_bits = false;

 private:
  const std::vector<Term>& unknowns_of(Term term);

  Terms& terms_;
  llvm::DenseMap<Term, std::vector<Term>> unknowns_;
  unsigned questions_left_ = 0;
  unsigned open_questions_left_ = 0;
  unsigned bit_questions_left_ = 0;
  bool ran_out_ = false;
};

}  // namespace watchdog::lint
