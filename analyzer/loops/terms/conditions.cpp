#include "loops/terms/terms.hpp"

namespace watchdog::lint {
namespace {

constexpr Range flag{0, 1};

bool by_id(Term one, Term other) { return one->id < other->id; }

Int common_divisor(Int one, Int other) {
  return other == 0 ? magnitude(one) : common_divisor(other, one % other);
}

bool holds_part(llvm::ArrayRef<Term> sorted, Term part) {
  return std::ranges::binary_search(sorted, part, by_id);
}

}  // namespace

Term Terms::truth(Term value) {
  if (value->is_condition()) return value;
  if (value->op == Op::choice && (value->args[1]->is_constant() || value->args[2]->is_constant())) {
    const Term then = truth(value->args[1]);
    return choice(value->args[0], then, truth(value->args[2]));
  }
  return negation(is_zero(value));
}

/// For a comparison with zero. Unless `exactly`, the constant rounds up; otherwise a remainder gives 1.
Term Terms::divided_by_common_factor(Term term, bool exactly) {
  if (term->op != Op::sum) return term;
  Int divisor = 0;
  for (const Int factor : term->factors) divisor = common_divisor(divisor, factor);
  if (divisor == 1) return term;
  if (exactly && term->value % divisor != 0) return yes;
  llvm::SmallVector<Int, 8> factors;
  for (const Int factor : term->factors) factors.push_back(factor / divisor);
  return sum(-lint::floor_quotient(-term->value, divisor), term->args, factors);
}

Term Terms::at_most_zero(Term term) {
  if (term->range.high <= 0) return yes;
  if (term->range.low > 0) return no;
  return make(Op::at_most_zero, {divided_by_common_factor(term, false)}, flag);
}

Term Terms::is_zero(Term term) {
  term = divided_by_common_factor(term, true);
  if (term->is_constant() || !term->range.contains(0)) return term->is(0) ? yes : no;
  if (term->is_condition()) return negation(term);
  if (term->op == Op::sum && term->factors.front() < 0) term = scale(term, -1);
  if (term->op == Op::sum && term->args.size() == 1 && term->args[0]->is_condition()) return term->args[0];
  return make(Op::is_zero, {term}, flag);
}

Term Terms::negation(Term condition) {
  if (condition->is_constant()) return condition->is(0) ? yes : no;
  if (condition->op == Op::negation) return condition->args[0];
  if (const Term known = negations_.lookup(condition)) return known;
  Term result = nullptr;
  if (condition->op == Op::at_most_zero) {
    result = at_most_zero(sum(1, {condition->args[0]}, {-1}));
  } else if (condition->op == Op::all || condition->op == Op::any) {
    llvm::SmallVector<Term, 8> negated;
    for (const Term part : condition->args) negated.push_back(negation(part));
    result = junction(condition->op == Op::all ? Op::any : Op::all, negated);
  } else {
    result = make(Op::negation, {condition}, flag);
  }
  if (!result->is_constant()) negations_.try_emplace(result, condition);
  return negations_[condition] = result;
}

Term Terms::junction(Op op, llvm::ArrayRef<Term> conditions) {
  const Term neutral = op == Op::all ? yes : no;
  const Term decisive = op == Op::all ? no : yes;
  llvm::SmallVector<Term, 16> parts;
  for (const Term condition : conditions) {
    if (condition == decisive) return decisive;
    if (condition->op == op)
      llvm::append_range(parts, condition->args);
    else if (condition != neutral)
      parts.push_back(truth(condition));
  }
  llvm::sort(parts, by_id);
  parts.erase(llvm::unique(parts), parts.end());
  for (const Term part : parts) {
    const Term opposite = negation(part);
    const bool contradicted =
        opposite->op == op
            ? llvm::all_of(opposite->args, [&](Term inner) { return holds_part(parts, inner); })
            : holds_part(parts, opposite);
    if (contradicted) return decisive;
  }
  if (parts.size() <= 1) return parts.empty() ? neutral : parts.front();
  return make(op, parts, flag);
}

Term Terms::any(llvm::ArrayRef<Term> conditions) {
  if (conditions.size() != 2 || conditions[0]->is_constant() || conditions[1]->is_constant())
    return junction(Op::any, conditions);
  // Where two paths join, what they share comes out, so that the condition of an if/else drops away.
  const Term first = beyond(conditions[0], conditions[1]);
  const Term second = beyond(conditions[1], conditions[0]);
  const Term shared = beyond(conditions[0], first);
  return all({shared, junction(Op::any, {first, second})});
}

Term Terms::beyond(Term condition, Term known) {
  llvm::SmallVector<Term, 8> rest;
  std::ranges::set_difference(conjuncts(condition), conjuncts(known), std::back_inserter(rest), by_id);
  return all(rest);
}

Term Terms::choice(Term condition, Term then, Term otherwise) {
  if (condition->is_constant()) return condition->is(0) ? otherwise : then;
  if (then->op == Op::choice && then->args[0] == condition) then = then->args[1];
  if (otherwise->op == Op::choice && otherwise->args[0] == condition) otherwise = otherwise->args[2];
  if (then == otherwise) return then;
  if (flag.contains(then->range) && flag.contains(otherwise->range)) {
    const Term first = all({condition, truth(then)});
    return any({first, all({negation(condition), truth(otherwise)})});
  }
  Range range = then->range | otherwise->range;
  // A minimum or a maximum, however it was written.
  if (condition->op == Op::at_most_zero && then->range.is_finite() && otherwise->range.is_finite()) {
    const auto follows = [&](Term smaller, Term larger) {
      const Term gap = sum(0, {condition->args[0], smaller, larger}, {1, -1, 1});
      return gap->is(0) || gap->is(1);
    };
    if (follows(then, otherwise)) range.high = std::min(then->range.high, otherwise->range.high);
    if (follows(otherwise, then)) range.low = std::max(then->range.low, otherwise->range.low);
  }
  return make(Op::choice, {condition, then, otherwise}, range);
}

Term Terms::minimum(Term one, Term other) { return choice(less(one, other), one, other); }
Term Terms::maximum(Term one, Term other) { return choice(less(other, one), one, other); }

}  // namespace watchdog::lint
