#include "loops/prover/ranking.hpp"

#include <llvm/Support/SaveAndRestore.h>

namespace watchdog::lint {
namespace {

constexpr std::size_t max_measures = 24;
/// Beyond any value that an exit test can compare a counter with.
constexpr Int far_away = power(96);

/// The range of `term - base`, where `term` comes from `base` by additions on any number of branches.
Range distance(Term term, Term base, llvm::DenseMap<Term, Range>& known) {
  if (term == base) return {0, 0};
  if (const auto found = known.find(term); found != known.end()) return found->second;
  Range range;
  if (term->op == Op::choice)
    range = distance(term->args[1], base, known) | distance(term->args[2], base, known);
  if (term->op == Op::sum) {
    Range total{term->value, term->value};
    bool has_base = false;
    for (const auto [part, factor] : llvm::zip(term->args, term->factors)) {
      const Range moved = factor == 1 && !has_base ? distance(part, base, known) : Range{};
      has_base |= moved.is_finite();
      total = total + (moved.is_finite() ? moved : part->range * Range{factor, factor});
    }
    if (has_base) range = total;
  }
  return known[term] = range;
}

class Ranking : ProofTools {
 public:
  Ranking(const Loop& loop, const ProofTools& tools)
      : ProofTools(tools), loop_(loop), repeats_(assumptions.repeats(loop)) {}

  std::optional<Proof> find() {
    // Nearly always one exit test is the measure, and nothing outside the loop matters.
    const Term local = terms.all({repeats_, assumptions.about(loop_)});
    for (const Term test : conjuncts(repeats_)) {
      if (test->op != Op::at_most_zero || !is_measure(test->args[0])) continue;
      const Term measure = terms.scale(test->args[0], -1);
      if ((falls_on_every_branch(measure) || solver.proves(local, terms.less(next(measure), measure))) &&
          !overflows(measure, local))
        return proof({measure});
    }
    const llvm::SaveAndRestore thorough(solver.use_bits, true);
    return search();
  }

 private:
  /// A candidate, and the condition under which it has not yet reached its floor.
  struct Measure {
    Term value;
    Term above_floor;
  };

  Term next(Term term) { return assumptions.in_next_round(loop_, term); }

  /// The solver would try each way through a run of branches, and there are too many.
  bool falls_on_every_branch(Term measure) {
    const Term moving = terms.summands_where(measure, [&](Term part) { return loop_.varies(part); });
    return llvm::any_of(loop_.variables, [&](const Variable& variable) {
      const Int factor = factor_of(variable.now, moving);
      if (factor == 0 || moving != terms.scale(variable.now, factor)) return false;
      llvm::DenseMap<Term, Range> known;
      return (distance(next(variable.now), variable.now, known) * Range{factor, factor}).high < 0;
    });
  }

  /// A bound made from a float can be as good as infinite.
  bool may_be_infinite(Term term) const {
    const auto is_vast = [](Term part) {
      return part->is_opaque() && part->has(from_float) && part->range.is_finite() &&
             part->range.size() >= power(31);
    };
    return !assumptions.allow(moderate_bound) && term->has(from_float) && !parts_where(term, is_vast).empty();
  }

  /// Signed overflow is undefined, so a measure that falls only by way of it proves nothing.
  bool overflows(Term measure, Term premise) {
    return llvm::any_of(counters.in(measure), [&](const Counter* counter) {
      const Term stepped = assumptions.view(counter->variable->next);
      const Range type = counter->variable->sort.range;
      if (!loop_.varies(counter->variable->now) || type.low > -power(31) || counter->is_geometric ||
          stepped->op != Op::wrap)
        return false;
      return !solver.proves(premise, terms.equal(stepped, stepped->args[0]));
    });
  }

  /// Whether a term is a function of the loop's state, and so can be compared from round to round.
  bool is_measure(Term term) const {
    bool of_state = loop_.varies(term) && !may_be_infinite(term);
    walk(term, [&](Term part) {
      if (!loop_.varies(part)) return false;
      if (!part->is_opaque()) return of_state;
      while (part->op == Op::select && !loop_.varies(part->args[1])) part = part->args[0];
      of_state &= loop_.variable(part) != nullptr;
      return false;
    });
    return of_state;
  }

  Proof proof(std::vector<Term> measures) const {
    Proof result{retries_exchange_ ? lock_free_progress : 0U, std::move(measures)};
    for (const Term measure : result.measures) {
      if (measure->has(from_memory) && !measure->has(from_clock)) result.assumed |= steady_memory;
      if (measure->has(from_clock)) result.assumed |= clock_advances;
    }
    return result;
  }

  void add(Term value, Term above_floor = nullptr) {
    const auto known = std::ranges::find(measures_, value, &Measure::value);
    if (known != measures_.end() && above_floor) known->above_floor = above_floor;
    if (known == measures_.end() && measures_.size() < max_measures)
      measures_.push_back({value, above_floor ? above_floor : terms.at_most(terms.no, value)});
  }

  static bool uses_bits(Term term) {
    return !parts_where(term, [](Term part) {
              return Op::bit_and <= part->op && part->op <= Op::bit_xor;
            }).empty();
  }

  Term as_unsigned(Term term) {
    return terms.wrap(term, {0, power(term->range.size() > power(33) ? 64 : 32) - 1});
  }

  void add_from_test(Term test) {
    const Term difference = test->args[0];
    if (!is_measure(difference)) return;
    add(terms.scale(difference, -1));
    add(difference);
    if (test->op != Op::is_zero || difference->range.low >= 0 ||
        assumptions.constant_step(loop_, difference) != 0)
      return;
    add(terms.maximum(difference, terms.scale(difference, -1)));
    if (uses_bits(next(difference))) add(as_unsigned(difference));
  }

  /// A counter is itself a measure if it cannot run on for ever in the way it goes.
  void add_from_counter(const Counter& counter, Term rounds) {
    const Variable& variable = *counter.variable;
    const Range type = variable.sort.range;
    const bool wraps = !variable.sort.is_pointer && !assumptions.ignore_wrapping_of(counter);
    for (const Int direction : {1, -1}) {
      const auto goes_back = [&](const Outcome& step) {
        return !counter.is_geometric && terms.scale(step.value, direction)->range.high < 0;
      };
      if (llvm::any_of(counter.steps, goes_back)) continue;
      // The end of the type is a bound only where reaching it takes no age.
      const bool stops_at_type =
          wraps && (type.size() <= power(16) || counter.is_geometric || (direction < 0 && type.low == 0));
      if (stops_at_type || tests_limit(variable.now, direction, rounds))
        add(terms.scale(variable.now, -direction), terms.yes);
    }
    // A mask that is shifted until it falls off the top.
    if (wraps && counter.is_geometric)
      add(terms.scale(terms.bit_position(Op::lowest_bit, as_unsigned(variable.now)), -1), terms.yes);
  }

  /// Whether the exit tests limit a counter, were there no end to the types of what the loop changes or
  /// reads.
  bool tests_limit(Term now, Int direction, Term rounds) {
    std::vector<Term> tests = conjuncts(rounds);
    std::erase_if(tests, [&](Term test) { return may_be_infinite(test); });
    const auto widen = [&](Term part) -> Term {
      if (!loop_.varies(part)) return part;
      if (!part->is_opaque()) return nullptr;
      const bool is_wide = part == now || (part->range.size() > power(16) && part->origins != from_clock);
      return is_wide ? terms.fresh("", {{-2 * far_away, 2 * far_away}}, 0) : part;
    };
    Terms::Replacements done;
    const Term known = terms.rewrite(counters.without_wraps(terms.all(tests)), widen, done);
    return solver.proves(
        known, terms.less(terms.scale(terms.rewrite(now, widen, done), direction), terms.constant(far_away)));
  }

  /// A loop that runs until two values meet stays on the side where it starts, if its step cannot pass over.
  Term keeps_its_side(Term difference, Term premise) {
    const Int step = is_measure(difference) ? assumptions.constant_step(loop_, difference) : 0;
    if (step == 0) return terms.yes;
    const auto on_course = [&](Term value) {
      return terms.all({terms.at_most_zero(terms.scale(value, step > 0 ? 1 : -1)),
                        terms.is_zero(terms.remainder(value, terms.constant(magnitude(step))))});
    };
    const Term fact = on_course(difference);
    const Term start = assumptions.in_first_round(loop_, difference);
    // What holds in a round that repeats says nothing of the start, so only the rest of the premise counts.
    std::vector<Term> before;
    llvm::copy_if(conjuncts(premise), std::back_inserter(before),
                  [&](Term part) { return !loop_.varies(part); });
    const bool holds = solver.proves(terms.all(before), on_course(start)) &&
                       solver.proves(terms.all({premise, fact}), on_course(next(difference)));
    return holds ? fact : terms.yes;
  }

  /// The rounds in which an atomicCAS fails only because another thread's has just succeeded.
  Term lost_race(const Exchange& exchange) {
    if (loop_.varies(exchange.address)) return terms.no;
    const Term expected = assumptions.view(exchange.expected);
    const Term found = assumptions.view(exchange.found);
    const Term tries_anew = exchange.reloaded ? terms.yes : terms.equal(next(expected), found);
    return terms.all(
        {assumptions.view(exchange.reached), terms.negation(terms.equal(found, expected)), tries_anew});
  }

  std::optional<Proof> search() {
    // Only rounds that another full round follows can go on for ever.
    const Term again = next(repeats_);
    Term rounds = terms.all({repeats_, again});
    const std::vector<Term> tests = exit_tests(loop_, rounds);
    for (const Term test : tests) add_from_test(test);
    for (const Counter* counter : counters.in(rounds)) {
      if (loop_.variable(counter->variable->now))
        add_from_counter(*counter, terms.all({rounds, assumptions.about(loop_)}));
    }
    for (const Exchange& exchange : loop_.exchanges) {
      const Term lost = lost_race(exchange);
      retries_exchange_ |= !lost->is(0);
      rounds = terms.all({rounds, terms.negation(lost)});
    }

    std::vector<Term> subjects;
    for (const Measure& measure : measures_)
      llvm::append_values(subjects, measure.value, next(measure.value));
    Term premise = invariants.premise(loop_, subjects);
    for (const Term test : tests) {
      if (test->op == Op::is_zero) premise = terms.all({premise, keeps_its_side(test->args[0], premise)});
    }
    const Term context = terms.beyond(premise, repeats_);
    const auto is_ruled_out = [&] { return solver.proves(context, terms.negation(rounds)); };
    if (is_ruled_out()) return proof({});
    std::vector<Term> used;
    for (bool progress = true; progress;) {
      progress = false;
      for (Measure& measure : measures_) {
        if (!measure.value) continue;
        const Term left = terms.all({premise, rounds});
        const Term after = next(measure.value);
        if (!solver.proves(left, terms.at_most(after, measure.value))) continue;
        const Term falls = terms.all({terms.less(after, measure.value), measure.above_floor});
        const Term value = std::exchange(measure.value, nullptr);
        if (solver.proves(left, terms.negation(falls)) || overflows(value, left)) continue;
        used.push_back(value);
        if (solver.proves(left, falls)) return proof(std::move(used));
        rounds = terms.all({rounds, terms.negation(falls)});
        if (is_ruled_out()) return proof(std::move(used));
        progress = true;
      }
    }
    return std::nullopt;
  }

  const Loop& loop_;
  Term repeats_;
  std::vector<Measure> measures_;

  bool retries_exchange_ = false;
};

}  // namespace

std::optional<Proof> find_ranking(const Loop& loop, const ProofTools& tools) {
  return Ranking(loop, tools).find();
}

}  // namespace watchdog::lint
