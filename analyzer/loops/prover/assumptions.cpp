#include "loops/prover/assumptions.hpp"

namespace watchdog::lint {

bool Assumptions::ignore_wrapping_of(const Counter& counter) const {
  return allow(moderate_bound) &&
         (counter.wrapping == Wrapping::assumed_away ||
          (counter.wrapping == Wrapping::needs_small_bound && allow(small_wide_bound)) ||
          (counter.wrapping == Wrapping::too_narrow && allow(wide_counters)));
}

Term Assumptions::view(Term term) {
  if (!allow(moderate_bound) && !term->has(from_clock)) return term;
  const auto may_drop = [&](Term wrap) {
    if (wrap->has(from_clock) && wrap->range.size() == power(64)) return true;
    return allow(moderate_bound) && llvm::all_of(counters_.in(wrap), [&](const Counter* counter) {
             return ignore_wrapping_of(*counter);
           });
  };
  return counters_.drop_wraps(term, may_drop, views_);
}

Term Assumptions::repeats(const Loop& loop) {
  // Every voter runs this same loop. If each would stop by itself, they all stop together.
  Terms::Replacements done;
  const auto own_vote = [&](Term part) {
    return !loop.varies(part) ? part : (part->applies(known::vote) ? part->args[0] : nullptr);
  };
  return terms_.rewrite(view(loop.repeats), own_vote, done);
}

Term Assumptions::in_next_round(const Loop& loop, Term term) {
  const auto replace = [&](Term part) -> Term {
    if (!loop.varies(part)) return part;
    if (part->op != Op::symbol) return nullptr;
    const Variable* variable = loop.variable(part);
    return variable ? view(variable->next) : terms_.twin(part, part->range);
  };
  return terms_.rewrite(term, replace, next_rounds_[&loop]);
}

Term Assumptions::in_first_round(const Loop& loop, Term term) {
  Terms::Replacements done;
  for (const Variable& variable : loop.variables) done[variable.now] = view(variable.first);
  return terms_.rewrite(term, [&](Term part) { return loop.varies(part) ? nullptr : part; }, done);
}

Int Assumptions::constant_step(const Loop& loop, Term term) {
  Int step = 0;
  const Term ideal = counters_.without_wraps(term);
  for (const Outcome& outcome :
       outcomes(terms_, loop, terms_.subtract(counters_.without_wraps(in_next_round(loop, ideal)), ideal))) {
    if (outcome.value->is(0)) continue;
    if (!outcome.value->is_constant() || (step != 0 && step != outcome.value->value)) return 0;
    step = outcome.value->value;
  }
  return step;
}

void Assumptions::assume_positive(const Loop& loop, Term step, std::vector<Term>& assumed) {
  if (step->is_constant() || !is_chosen_by_caller(loop, step)) return;
  // "i -= step" adds its negative.
  if (step->op == Op::sum && llvm::all_of(step->factors, [](Int factor) { return factor < 0; }))
    step = terms_.scale(step, -1);
  // The code says otherwise where it spells out a step of zero.
  if (step->is_condition() || step->range == Range{0, 1}) return;
  if (step->op == Op::choice &&
      llvm::any_of(step->args.drop_front(), [](Term arm) { return arm->range.high <= 0; }))
    return;
  assumed.push_back(terms_.less(terms_.no, step));
}

void Assumptions::assume_steps(const Loop& loop, Term term, std::vector<Term>& assumed) {
  const auto is_fixed = [&](Term part) { return !loop.varies(part); };
  Terms::Replacements done;
  const Term next =
      counters_.drop_wraps(in_next_round(loop, term), [&](Term wrap) { return loop.varies(wrap); }, done);
  for (const Outcome& outcome : outcomes(terms_, loop, terms_.subtract(next, term))) {
    const Term step = outcome.value;
    const Term fixed = terms_.summands_where(step, is_fixed);
    assume_positive(loop, loop.varies(step) ? fixed : step, assumed);
    // Doubling steps by the counter itself, so the first step is where it starts.
    const Counter* counter = counters_.find(term);
    if (counter && counter->is_geometric &&
        (factor_of(term, step) > 0 ||
         !parts_where(step, [](Term part) { return part->op == Op::bit_and; }).empty() ||
         step->has(from_template)))
      assume_positive(loop, view(counter->variable->first), assumed);
    // A template that multiplies or divides its counter by a parameter is not going to be given 1.
    walk(step, [&](Term part) {
      const bool scales = loop.varies(part) && (part->op == Op::product || part->op == Op::quotient ||
                                                part->op == Op::floor_quotient);
      for (const Term factor : scales ? part->args : llvm::ArrayRef<Term>()) {
        if (factor->origins == from_template) assumed.push_back(terms_.less(terms_.yes, factor));
      }
      return !part->is_opaque();
    });
  }
}

Term Assumptions::about(const Loop& loop) {
  if (const Term known = assumed_.lookup(&loop)) return known;
  std::vector<Term> assumed;
  const std::vector<Term> tests = exit_tests(loop, repeats(loop));
  if (allow(positive_step)) {
    for (const Variable& variable : loop.variables) {
      if (variable.sort.is_number()) assume_steps(loop, variable.now, assumed);
    }
    // In "tile * width < n" the step is the width, and in a struct the counter is a member.
    for (const Term test : tests) {
      const Term moving = terms_.summands_where(test->args[0], [&](Term part) { return loop.varies(part); });
      for (const Term part : moving->op == Op::sum ? moving->args : llvm::ArrayRef(moving)) {
        if (part->op != Op::symbol) assume_steps(loop, part, assumed);
      }
    }
  }
  for (const Term test : allow(right_side) ? tests : std::vector<Term>()) {
    const Int step = test->op == Op::is_zero ? constant_step(loop, test->args[0]) : 0;
    const Term start = step == 0 ? nullptr : in_first_round(loop, test->args[0]);
    if (start && !loop.varies(start) &&
        terms_.remainder(start, terms_.constant(step))->range.largest_magnitude() == 0)
      assumed.push_back(terms_.at_most_zero(terms_.scale(start, step > 0 ? 1 : -1)));
  }
  // Nothing is assumed against the code, or against what has been assumed already.
  Term consistent = terms_.yes;
  for (const Term assumption : assumed) {
    if (!solver_.contradicts(terms_.all({view(loop.entered), consistent}), assumption))
      consistent = terms_.all({consistent, assumption});
  }
  return assumed_[&loop] = consistent;
}

}  // namespace watchdog::lint
