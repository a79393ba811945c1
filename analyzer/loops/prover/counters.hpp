// How a loop's variables move, and whether their type is wide enough for the way they have to go.
#pragma once

#include "loops/model/loop.hpp"

namespace watchdog::lint {

/// One way through a round: the branches taken, and the value that results.
struct Outcome {
  Term value;
  std::vector<Term> branches;
};

/// Splits a term at the choices that the loop makes anew in each round.
std::vector<Outcome> outcomes(Terms& terms, const Loop& loop, Term term);

/// The comparisons in a condition whose truth can change from round to round.
std::vector<Term> exit_tests(const Loop& loop, Term condition);

/// Whether a term is made only of what the caller chose: parameters, constants and the launch shape.
bool is_chosen_by_caller(const Loop& loop, Term term);

/// Whether the arithmetic on a counter may be assumed not to wrap.
enum class Wrapping {
  /// Yes, if its bound is moderate.
  assumed_away,
  /// Yes, if a 64-bit bound stays within its 32 bits.
  needs_small_bound,
  /// No: it is too narrow for its bound.
  too_narrow,
  /// No: the code shows that it comes close, or it is no index.
  real,
};

struct Counter {
  const Loop* loop = nullptr;
  const Variable* variable = nullptr;
  /// What a round can add to it, were there no wrapping.
  std::vector<Outcome> steps;
  /// Its step depends on its own value, as in doubling.
  bool is_geometric = false;
  Wrapping wrapping = Wrapping::assumed_away;
  /// The bound that decided `wrapping`, if one did.
  Term bound = nullptr;
};

class Counters {
 public:
  explicit Counters(FunctionModel& model);

  /// Null unless `symbol` is the value of a number at the top of a loop.
  const Counter* find(Term symbol);

  /// The counters that `terms` mention.
  std::vector<const Counter*> in(llvm::ArrayRef<Term> terms);

  /// The term as if no index arithmetic wrapped.
  Term without_wraps(Term term) {
    return drop_wraps(term, [](Term) { return true; }, unwrapped_);
  }

  /// Drops the wraps that look like index arithmetic and that `may_drop` accepts.
  Term drop_wraps(Term term, llvm::function_ref<bool(Term)> may_drop, Terms::Replacements& done);

 private:
  void study(Counter& counter);
  std::optional<Wrapping> judge_against(Counter& counter, Term test);

  Terms& terms_;
  llvm::DenseMap<Term, Counter> counters_;
  Terms::Replacements unwrapped_;
};

}  // namespace watchdog::lint
