#include "loops/prover/counters.hpp"

namespace watchdog::lint {
namespace {

constexpr std::size_t max_outcomes = 24;
/// Arithmetic with a larger factor is a hash or a random number generator, which is meant to wrap.
constexpr Int max_index_factor = power(20);
constexpr Int max_growth = 1024;

bool is_narrow(Range type) { return type.size() <= power(16); }

/// Whether `term` is calculated from `symbol`, as opposed to being loaded or chosen by it.
bool is_operand(Term symbol, Term term) {
  bool found = false;
  walk(term, [&](Term part) {
    found |= part == symbol;
    return !part->is_opaque() && !part->is_condition();
  });
  return found;
}

bool is_index_arithmetic(Term wrap) {
  const Term inner = wrap->args[0];
  if (!inner->range.is_finite() && inner->is_opaque()) return false;
  if (llvm::any_of(inner->factors, [](Int factor) { return magnitude(factor) > max_index_factor; }))
    return false;
  if (!is_narrow(wrap->range)) return true;
  // A narrowing conversion is meant, but the step of a narrow counter is arithmetic like any other.
  return !parts_where(inner, [&](Term part) {
            return part->op == Op::symbol && part->has(from_counter) && part->range == wrap->range;
          }).empty();
}

}  // namespace

std::vector<Outcome> outcomes(Terms& terms, const Loop& loop, Term term) {
  std::vector<Outcome> result{{term, {}}};
  for (std::size_t at = 0; at < result.size() && result.size() < max_outcomes;) {
    const Term value = result[at].value;
    const llvm::ArrayRef<Term> summands = value->op == Op::sum ? value->args : llvm::ArrayRef(value);
    const auto* found =
        llvm::find_if(summands, [&](Term part) { return part->op == Op::choice && loop.varies(part); });
    if (found == summands.end()) {
      ++at;
      continue;
    }
    const Term choice = *found;
    const Int factor = factor_of(choice, value);
    Outcome other = result[at];
    result[at].value = terms.sum(0, {value, choice, choice->args[1]}, {1, -factor, factor});
    result[at].branches.push_back(choice->args[0]);
    other.value = terms.sum(0, {value, choice, choice->args[2]}, {1, -factor, factor});
    other.branches.push_back(terms.negation(choice->args[0]));
    result.push_back(std::move(other));
  }
  return result;
}

std::vector<Term> exit_tests(const Loop& loop, Term condition) {
  std::vector<Term> tests;
  walk(condition, [&](Term part) {
    if (!loop.varies(part)) return false;
    if (part->op == Op::at_most_zero || part->op == Op::is_zero) tests.push_back(part);
    return !part->is_opaque() || part->applies(known::vote);
  });
  return tests;
}

bool is_chosen_by_caller(const Loop& loop, Term term) {
  if (term->has(from_thread | from_counter | from_other_threads | from_clock | from_unknown | from_error))
    return false;
  return llvm::none_of(loop.elements_read, [&](Term element) { return mentions(term, element); });
}

Counters::Counters(FunctionModel& model) : terms_(model.terms) {
  for (const Loop& loop : model.loops) {
    for (const Variable& variable : loop.variables) {
      if (variable.sort.is_number()) counters_[variable.now] = {&loop, &variable};
    }
  }
}

const Counter* Counters::find(Term symbol) {
  const auto found = counters_.find(symbol);
  if (found == counters_.end()) return nullptr;
  if (found->second.steps.empty()) study(found->second);
  return &found->second;
}

std::vector<const Counter*> Counters::in(llvm::ArrayRef<Term> terms) {
  std::vector<const Counter*> found;
  for (const Term term : terms) {
    walk(term, [&](Term part) {
      const Counter* counter = part->op == Op::symbol ? find(part) : nullptr;
      if (counter && !llvm::is_contained(found, counter)) found.push_back(counter);
      return part->has(from_counter) && (!part->is_opaque() || part->applies(known::vote));
    });
  }
  return found;
}

Term Counters::drop_wraps(Term term, llvm::function_ref<bool(Term)> may_drop, Terms::Replacements& done) {
  const auto replace = [&](Term part) -> Term {
    if (part->op != Op::wrap || !is_index_arithmetic(part) || !may_drop(part)) return nullptr;
    return drop_wraps(part->args[0], may_drop, done);
  };
  return terms_.rewrite(term, replace, done);
}

void Counters::study(Counter& counter) {
  const Variable& variable = *counter.variable;
  counter.steps =
      outcomes(terms_, *counter.loop, terms_.subtract(without_wraps(variable.next), variable.now));
  counter.is_geometric =
      llvm::any_of(counter.steps, [&](const Outcome& step) { return is_operand(variable.now, step.value); });
  if (variable.sort.is_pointer || variable.sort.is_guess) return;
  if (llvm::any_of(counter.steps, [&](const Outcome& step) {
        return magnitude(factor_of(variable.now, step.value)) > max_growth;
      })) {
    counter.wrapping = Wrapping::real;
    return;
  }
  // One test that keeps the counter in range is enough.
  std::optional<Wrapping> best;
  Term bound = nullptr;
  for (const Term test : exit_tests(*counter.loop, counter.loop->repeats)) {
    const std::optional<Wrapping> wrapping = judge_against(counter, test);
    if (wrapping && (!best || *wrapping < *best)) std::tie(best, bound) = std::tuple(wrapping, counter.bound);
  }
  counter.bound = bound;
  counter.wrapping = best.value_or(is_narrow(variable.sort.range) ? Wrapping::real : Wrapping::assumed_away);
}

std::optional<Wrapping> Counters::judge_against(Counter& counter, Term test) {
  const Loop& loop = *counter.loop;
  const Term now = counter.variable->now;
  const Range type = counter.variable->sort.range;
  const Term ideal = without_wraps(test->args[0]);
  const auto is_fixed = [&](Term part) { return !loop.varies(part); };
  const Term moving = terms_.summands_where(ideal, [&](Term part) { return loop.varies(part); });
  if (!is_operand(now, moving)) return std::nullopt;
  const Int factor = factor_of(now, moving);
  counter.bound =
      terms_.scale(terms_.subtract(ideal, moving),
                   (factor != 0 ? factor : (moving->op == Op::sum ? moving->factors[0] : 1)) > 0 ? -1 : 1);

  // Wide both as it was written and in C's types: neither int * int nor size_t(int) is.
  const Int reach = std::min(terms_.summands_where(test->args[0], is_fixed)->range.largest_magnitude(),
                             terms_.summands_where(ideal, is_fixed)->range.largest_magnitude());
  const bool is_wide = reach > power(34);
  const bool is_grid_stride =
      llvm::any_of(counter.steps, [](const Outcome& step) { return step.value->has(from_grid_shape); });
  if (factor == 0) {
    // The counter is inside a shift or a product, which may have a narrower type than the bound.
    const Term exact = terms_.summands_where(test->args[0], [&](Term part) { return loop.varies(part); });
    const bool is_shift = !parts_where(moving, [&](Term part) {
                             return part->op == Op::power_of_two && loop.varies(part);
                           }).empty();
    if (is_shift && is_wide && exact->range.size() <= power(33) && moving->range.size() > power(33))
      return Wrapping::too_narrow;
    return is_wide && is_grid_stride && type.size() == power(32) ? std::optional(Wrapping::too_narrow)
                                                                 : std::nullopt;
  }
  if (moving != terms_.scale(now, factor)) return Wrapping::assumed_away;

  if (counter.bound->is_constant()) {
    const Int limit = counter.bound->value / magnitude(factor);
    Range steps{0, 0};
    for (const Outcome& step : counter.steps) steps = steps | step.value->range;
    // A step of unknown sign leads toward the bound.
    const bool rises = steps.low >= 0 || (steps.high > 0 && factor > 0);
    const Int room = rises ? type.high - limit : limit - type.low;
    const bool has_room =
        room >= 2 * steps.largest_magnitude() || room >= std::min(power(20), type.size() / 4);
    return has_room && !counter.is_geometric ? Wrapping::assumed_away : Wrapping::real;
  }
  if (is_narrow(type))
    return reach > (type.high + 1) * magnitude(factor) ? Wrapping::too_narrow : Wrapping::assumed_away;
  if (type.size() > power(32) || !is_wide) return Wrapping::assumed_away;
  const bool doubles =
      llvm::any_of(counter.steps, [&](const Outcome& step) { return factor_of(now, step.value) > 0; });
  return is_grid_stride || doubles ? Wrapping::too_narrow : Wrapping::needs_small_bound;
}

}  // namespace watchdog::lint
