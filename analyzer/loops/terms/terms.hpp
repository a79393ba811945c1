#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/Twine.h>
#include <llvm/Support/Allocator.h>

#include <optional>

#include "loops/terms/term.hpp"

namespace watchdog::lint {

/// What a term that is read or made up stands for.
struct Sort {
  Range range;
  bool is_pointer = false;
  /// The digits of a floating-point type's significand; 0 for other types.
  unsigned precision = 0;
  /// The type is a template's parameter, and the range a guess.
  bool is_guess = false;

  bool is_integer() const { return is_number() && !is_pointer; }
  bool is_number() const { return range.is_finite(); }
  static Sort of(Term term) { return {term->range, term->is_pointer}; }
};

/// Makes and owns terms, in a normal form and simplified by their ranges. That alone settles most proofs.
class Terms {
 public:
  Terms();

  // terms.cpp
  Term constant(Int value);
  /// A new unknown that was there before the function began.
  Term input(const llvm::Twine& name, Sort sort, unsigned origins);
  /// A new unknown, of a later epoch than every term so far.
  Term fresh(const llvm::Twine& name, Sort sort, unsigned origins);
  /// A new unknown of the same epoch as `symbol`.
  Term twin(Term symbol, Range range);
  unsigned next_epoch() const { return epoch_ + 1; }
  std::size_t size() const { return nodes_.size(); }

  Term field(llvm::StringRef name);
  Term place(llvm::ArrayRef<Term> object_and_keys);
  Term select(Term aggregate, Term key, Sort sort);
  Term store(Term aggregate, Term key, Term value);
  /// An array of numbers of the type `element`, which has no elements but those that get stored in it.
  Term empty_table(Range element);
  Term apply(llvm::StringRef function, llvm::ArrayRef<Term> args, Sort sort = {}, unsigned origins = 0);
  Term real(double value);
  static std::optional<double> as_real(Term term);

  /// Rebuilds `term` from the leaves up. `replace` sees each part first, and returns null to leave it alone.
  /// `done` remembers results, and can be kept for further calls with the same `replace`.
  using Replacements = llvm::DenseMap<Term, Term>;
  Term rewrite(Term term, llvm::function_ref<Term(Term)> replace, Replacements& done);
  /// The same operation as `term` on other arguments.
  Term rebuild(Term term, llvm::ArrayRef<Term> args);

  // arithmetic.cpp
  Term sum(Int offset, llvm::ArrayRef<Term> args, llvm::ArrayRef<Int> factors);
  Term add(Term one, Term other) { return sum(0, {one, other}, {1, 1}); }
  Term add(Term term, Int offset) { return sum(offset, {term}, {1}); }
  Term subtract(Term one, Term other) { return sum(0, {one, other}, {1, -1}); }
  Term scale(Term term, Int factor) { return sum(0, {term}, {factor}); }
  /// The summands of `term` for which `wanted` holds, without the constant.
  Term summands_where(Term term, llvm::function_ref<bool(Term)> wanted);
  Term multiply(Term one, Term other);
  Term quotient(Term dividend, Term divisor);
  Term remainder(Term dividend, Term divisor);
  Term floor_quotient(Term dividend, Term divisor);
  Term power_of_two(Term exponent);
  Term wrap(Term term, Range type);
  Term bitwise(Op op, Term one, Term other);
  Term bit_position(Op op, Term bits);

  // conditions.cpp
  Term truth(Term value);
  Term at_most_zero(Term term);
  Term is_zero(Term term);
  Term less(Term one, Term other) { return at_most_zero(sum(1, {one, other}, {1, -1})); }
  Term at_most(Term one, Term other) { return at_most_zero(subtract(one, other)); }
  Term equal(Term one, Term other) { return is_zero(subtract(one, other)); }
  Term negation(Term condition);
  Term all(llvm::ArrayRef<Term> conditions) { return junction(Op::all, conditions); }
  Term any(llvm::ArrayRef<Term> conditions);
  Term implies(Term premise, Term conclusion) { return junction(Op::any, {negation(premise), conclusion}); }
  /// The conjuncts of `condition` that `known` lacks.
  Term beyond(Term condition, Term known);
  Term choice(Term condition, Term then, Term otherwise);
  Term minimum(Term one, Term other);
  Term maximum(Term one, Term other);

  const Term no;
  const Term yes;

 private:
  struct NodeInfo : llvm::DenseMapInfo<Term> {
    static unsigned getHashValue(Term node);
    static bool isEqual(Term one, Term other);
  };

  Term intern(Node node);
  Range range_of_elements(Term array, Range element);
  Term make(Op op, llvm::ArrayRef<Term> args, Range range);
  Term junction(Op op, llvm::ArrayRef<Term> conditions);
  Term divided_by_common_factor(Term term, bool exactly);

  llvm::BumpPtrAllocator memory_;
  llvm::DenseSet<Term, NodeInfo> nodes_;
  Replacements selections_;
  Replacements negations_;
  unsigned epoch_ = 0;
};

}  // namespace watchdog::lint
