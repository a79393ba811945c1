#include "loops/explain/trips.hpp"

#include <llvm/ADT/StringExtras.h>

#include "loops/explain/diagnosis.hpp"
#include "loops/terms/print.hpp"

namespace watchdog::lint {
namespace {

/// The summands that grow, without what the thread's own index or a small constant adds.
Term at_scale(Terms& terms, Term term) {
  const Term growing = terms.summands_where(term, [&](Term part) {
    return !part->has(from_thread) || part->has(from_memory) ||
           (factor_of(part, term) > 0 && part->has(from_parameter));
  });
  const bool rises = growing->op == Op::sum
                         ? llvm::any_of(growing->factors, [](Int factor) { return factor > 0; })
                         : !growing->is_constant();
  if (rises) return growing;
  const Term fixed = terms.add(growing, term->op == Op::sum || term->is_constant() ? term->value : 0);
  return fixed->range.high > 0 ? fixed : term;
}

/// A count of rounds, as a product over a product.
struct Rate {
  Term rounds;
  Term per;
};

class Work {
 public:
  Work(FunctionModel& model, Prover& prover) : model_(model), terms_(model.terms), prover_(prover) {}

  std::string describe() {
    std::vector<Rate> rates;
    for (const Loop& loop : model_.loops) {
      const bool is_innermost = llvm::none_of(
          model_.loops, [&](const Loop& other) { return loop.contains(other) && !other.repeats->is(0); });
      if (!is_innermost || loop.repeats->is(0)) continue;
      Rate rate{terms_.yes, terms_.yes};
      for (const Loop& level : model_.loops) {
        if (&level != &loop && !level.contains(loop)) continue;
        const std::optional<Proof> proof = prover_.prove(level);
        if (!proof) return "no bound";
        const Term trips = trip_bound(level, *proof, terms_, prover_);
        multiply(rate, trips ? at_worst(trips) : terms_.apply("rounds", {}, {{1, power(32)}}));
      }
      rates.push_back(rate);
    }
    return rates.empty() ? "constant" : print_largest(rates);
  }

 private:
  /// Replaces the counters of outer loops by the larger of their two ends.
  Term at_worst(Term trips) {
    Terms::Replacements done;
    const Term replaced = terms_.rewrite(
        trips,
        [&](Term part) -> Term {
          if (part->op == Op::sum) {
            const Term rest = terms_.summands_where(part, [&](Term summand) {
              return !prover_.counters().find(summand) || factor_of(summand, part) > 0;
            });
            if (!rest->is(0) && terms_.add(rest, part->value) != part)
              return at_worst(terms_.add(rest, part->value));
          }
          const Counter* counter = part->op == Op::symbol ? prover_.counters().find(part) : nullptr;
          if (!counter || !counter->bound) return nullptr;
          const Term step = counter->steps.front().value;
          const bool falls = step->range.high < 0 || (step->op == Op::sum && step->factors.front() < 0);
          return at_worst(at_scale(
              terms_, falls ? prover_.counters().without_wraps(counter->variable->first) : counter->bound));
        },
        done);
    return replaced->op == Op::sum ? at_scale(terms_, replaced) : replaced;
  }

  void multiply(Rate& rate, Term trips) {
    const bool is_ratio = trips->op == Op::quotient || trips->op == Op::floor_quotient;
    rate.rounds = terms_.multiply(rate.rounds, is_ratio ? at_scale(terms_, trips->args[0]) : trips);
    if (is_ratio) rate.per = terms_.multiply(rate.per, trips->args[1]);
  }

  /// The factors that are not constants.
  static std::vector<Term> factors_of(Term term) {
    if (term->op == Op::sum && term->args.size() == 1 && term->value == 0) term = term->args[0];
    return term->op == Op::product ? term->args.vec()
                                   : (term->is_constant() ? std::vector<Term>() : std::vector{term});
  }

  /// Leaves out each nest whose factors are all in another.
  static std::string print_largest(const std::vector<Rate>& rates) {
    const auto is_within = [](const Rate& small, const Rate& large) {
      const auto by_id = [](Term one, Term other) { return one->id < other->id; };
      const std::vector<Term> few = factors_of(small.rounds);
      const std::vector<Term> many = factors_of(large.rounds);
      if (few == many) return small.per == large.per && small.rounds->range.high < large.rounds->range.high;
      return std::ranges::includes(many, few, by_id);
    };
    std::vector<std::string> parts;
    for (const Rate& rate : rates) {
      if (llvm::any_of(rates, [&](const Rate& other) { return is_within(rate, other); })) continue;
      const auto grouped = [](Term term, bool needed) {
        return needed ? "(" + print(term) + ")" : print(term);
      };
      const bool is_sum =
          rate.rounds->op == Op::sum && (rate.rounds->args.size() > 1 || rate.rounds->value != 0);
      const std::string text =
          rate.per->is(1) ? print(rate.rounds)
                          : grouped(rate.rounds, is_sum) + " / " +
                                grouped(rate.per, !rate.per->is_constant() && !rate.per->is_opaque());
      if (!llvm::is_contained(parts, text)) parts.push_back(text);
    }
    return llvm::join(parts, " + ");
  }

  FunctionModel& model_;
  Terms& terms_;
  Prover& prover_;
};

/// How often one measure can fall.
Term falls_of(const Loop& loop, Term measure, Terms& terms, Prover& prover) {
  Assumptions& view = prover.plain_view();
  Counters& counters = prover.counters();
  measure = counters.without_wraps(measure);
  const std::vector<const Counter*> moving = counters.in(measure);
  Term start = counters.without_wraps(view.in_first_round(loop, measure));
  const auto geometric = llvm::find_if(
      moving, [&](const Counter* counter) { return counter->loop == &loop && counter->is_geometric; });
  if (geometric != moving.end()) {
    Term span = at_scale(terms, start->range.high <= 0 && (*geometric)->bound ? (*geometric)->bound : start);
    if (span->is_constant() && (*geometric)->variable->first->is(span->value + 1)) span = terms.add(span, 1);
    if (span->range.high <= 0) span = terms.constant((*geometric)->variable->sort.range.high);
    return terms.bit_position(Op::highest_bit, span);
  }
  // A bare counter has no floor of its own: some exit test limits it.
  const std::vector<Term> tests = exit_tests(
      loop,
      counters.without_wraps(terms.all({view.repeats(loop), view.in_next_round(loop, view.repeats(loop))})));
  const auto test = llvm::find_if(
      tests, [&](Term each) { return each->args[0] == measure || terms.add(each->args[0], measure)->is(0); });
  if (test == tests.end()) return nullptr;
  if ((*test)->op == Op::is_zero) start = terms.add(start, -1);
  Term step = nullptr;
  for (const Outcome& outcome : outcomes(
           terms, loop, terms.subtract(measure, counters.without_wraps(view.in_next_round(loop, measure))))) {
    if (!outcome.value->is(0))
      step = loop.varies(outcome.value) || (step && step != outcome.value) ? terms.yes : outcome.value;
  }
  if (!step || step->range.high <= 0) step = terms.yes;
  if (start->is_constant() && step->is_constant())
    return terms.constant(std::max<Int>((start->value / step->value) + 1, 0));
  return terms.quotient(at_scale(terms, terms.add(start, 1)), step);
}

}  // namespace

Term trip_bound(const Loop& loop, const Proof& proof, Terms& terms, Prover& prover) {
  if (proof.trips) return proof.trips;
  if ((proof.assumed & (clock_advances | lock_free_progress)) != 0 || loop.walks_library_range)
    return nullptr;
  Term total = proof.measures.empty() ? terms.yes : terms.no;
  for (const Term measure : proof.measures) {
    const Term falls = falls_of(loop, measure, terms, prover);
    if (!falls) return nullptr;
    total = terms.add(total, falls);
  }
  return total;
}

std::string describe_proof(const Loop& loop, const Proof& proof, Terms& terms, Prover& prover) {
  std::string text;
  if (const Term trips = trip_bound(loop, proof, terms, prover))
    text = trips->is(0) ? "it never repeats"
                        : (trips->is_constant() ? "it repeats at most " : "it repeats about ") +
                              print(trips) + (trips->is(1) ? " time" : " times");
  else if (loop.walks_library_range)
    text = "one round for each element of the range";
  else if ((proof.assumed & clock_advances) != 0)
    text = "it ends at a deadline";
  else if ((proof.assumed & lock_free_progress) != 0)
    text = "it retries only when another thread has succeeded";
  else
    text = "'" +
           print(terms.summands_where(proof.measures.front(), [&](Term part) { return loop.varies(part); })) +
           "' falls, and an exit test limits it";
  return proof.assumed == 0 ? text : text + ", assuming that " + describe_assumptions(proof.assumed);
}

std::string describe_work(FunctionModel& model, Prover& prover) { return Work(model, prover).describe(); }

}  // namespace watchdog::lint
