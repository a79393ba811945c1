#include "loops/explain/diagnosis.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "loops/prover/witness.hpp"
#include "loops/terms/print.hpp"
#include "loops/terms/reals.hpp"

namespace watchdog::lint {
namespace {

using llvm::formatv;

constexpr const char* add_a_cap =
    "count the rounds, leave at a fixed limit, and report that case to the host";
constexpr const char* add_a_deadline =
    "give up after a number of polls or at a deadline (watchdog_guard/deadline.cuh), and tell the host";

std::string quoted(Term term) { return "'" + print(term) + "'"; }

Finding unbounded(llvm::StringRef kind, const std::string& why, std::string remedy) {
  return {.rule = Rule::unbounded_loop,
          .message = formatv("loop has no bound ({0}): {1}", kind, why),
          .remedy = std::move(remedy)};
}

std::string list_values(const std::vector<std::pair<Term, Int>>& values) {
  std::vector<std::string> parts;
  parts.reserve(values.size());
  for (const auto& [symbol, value] : values) parts.push_back(print(symbol) + " = " + to_string(value));
  return llvm::join(parts, ", ");
}

std::string type_name(const Counter& counter) {
  const Range type = counter.variable->sort.range;
  unsigned bits = 0;
  while (power(bits) < type.size()) ++bits;
  return formatv("{0} {1}-bit", type.low < 0 ? "signed" : "unsigned", bits);
}

Finding overflow(const Counter& counter) {
  // "i < n" is kept as "i <= n - 1".
  const Term bound =
      counter.bound->op == Op::sum && counter.bound->factors.equals(1) && counter.bound->value == -1
          ? counter.bound->args[0]
          : counter.bound;
  return {.rule = Rule::counter_overflow,
          .message = formatv("the {0} counter {1} can wrap before the test against {2} fails, because that "
                             "bound has a wider type",
                             type_name(counter), quoted(counter.variable->now), quoted(bound)),
          .remedy = "give the counter, and the arithmetic that steps or shifts it, the type of the bound"};
}

constexpr std::size_t max_branch_notes = 6;

class Diagnosis {
 public:
  Diagnosis(const Loop& loop, FunctionModel& model, Prover& prover, const SourceMap& sources)
      : loop_(loop),
        model_(model),
        terms_(model.terms),
        prover_(prover),
        view_(prover.plain_view()),
        sources_(sources) {
    // The exit tests, and all that feeds them.
    llvm::SetVector<Term> reached;
    reached.insert(loop.repeats);
    for (std::size_t next = 0; next < reached.size(); ++next) {
      walk(reached[next], [&](Term part) {
        parts_.insert(part);
        if (const Variable* variable = loop.variable(part)) reached.insert(variable->next);
        return loop.varies(part);
      });
    }
  }

  Finding run() {
    const bool ran_out = prover_.ran_out();
    if (const Counter* counter = prover_.find_overflow(loop_)) return overflow(*counter);
    prover_.solver().renew_budget();
    Finding finding = classify();
    if (const std::optional<Witness> witness = find_witness(model_, loop_))
      return with_witness(*witness, std::move(finding));
    if (ran_out) finding.notes.push_back({{}, "the prover reached its limit of effort on this loop"});
    return finding;
  }

 private:
  Term find_part(llvm::function_ref<bool(Term)> wanted) const {
    const auto* found = llvm::find_if(parts_, [&](Term part) { return loop_.varies(part) && wanted(part); });
    return found == parts_.end() ? nullptr : *found;
  }

  Finding with_witness(const Witness& witness, Finding finding) const {
    finding.rule = Rule::infinite_loop;
    if (witness.has_no_exit) {
      finding.message = "loop never ends: for all values, no exit can be taken";
      for (const Variable& variable : loop_.variables) {
        if (!variable.sort.is_integer() || variable.sort.range.size() <= 2) continue;
        finding.message += formatv("; {0} is always between {1} and {2}", quoted(variable.now),
                                   to_string(variable.sort.range.low), to_string(variable.sort.range.high));
        break;
      }
      finding.remedy = "add an exit test that can fail; an unsigned counter counts down with 'i-- > 0'";
      return finding;
    }
    finding.message =
        "loop never ends" + (witness.inputs.empty() ? "" : " for " + list_values(witness.inputs));
    if (witness.state.empty())
      finding.message += ": nothing in it changes its exit test";
    else if (witness.period == 1)
      finding.message += ": it stays at " + list_values(witness.state);
    else
      finding.message +=
          formatv(": it comes back to {0} every {1} rounds", list_values(witness.state), witness.period);
    return finding;
  }

  Finding classify() {
    if (std::optional<Finding> finding = stalled_counter()) return *finding;
    if (std::optional<Finding> finding = waiting()) return *finding;
    for (const Variable& variable : loop_.variables) {
      if (!parts_.contains(variable.now) || !variable.sort.is_number()) continue;
      for (const Outcome& outcome :
           outcomes(terms_, loop_, prover_.counters().without_wraps(variable.next))) {
        if (outcome.value->op == Op::select && !outcome.value->has(from_template) &&
            follows(outcome.value, variable.now))
          return unbounded(
              "pointer chase",
              formatv("{0} follows links in memory, and nothing stops it on a cycle", quoted(variable.now)),
              "count the links followed, and stop at the size of the structure");
      }
    }
    if (std::optional<Finding> finding = converging()) return *finding;
    if (const Term element =
            find_part([&](Term part) { return part->op == Op::select && loop_.varies(part->args[1]); }))
      return unbounded("probe",
                       formatv("it ends only when {0} has the right value, and no test limits the search",
                               quoted(element)),
                       "also stop at the end of the array, or after as many probes as the table has slots");
    if (!loop_.varies(loop_.repeats)) {
      if (!loop_.repeats->has(from_memory))
        return unbounded("no progress", "nothing in it changes its exit test", add_a_cap);
      return unbounded("spin wait",
                       "only another thread can change its exit test, and that memory is not volatile",
                       add_a_deadline);
    }
    return unbounded("retry", "it repeats until a test passes, and nothing limits the tries", add_a_cap);
  }

  /// Whether a load's address comes from `now`, directly or by way of another variable.
  bool follows(Term load, Term now) const {
    return mentions(load, now) || llvm::any_of(loop_.variables, [&](const Variable& other) {
             return other.sort.is_number() && mentions(load, other.now) && mentions(other.next, now);
           });
  }

  std::optional<Finding> waiting() const {
    const Term read = find_part([](Term part) {
      return part->op == Op::apply && !part->args.empty() && part->args.back()->op == Op::symbol &&
             part->args.back()->has(from_other_threads);
    });
    if (!read) return std::nullopt;
    for (const Exchange& exchange : loop_.exchanges) {
      if (loop_.varies(exchange.address))
        return unbounded(
            "probe", "it tries slot after slot until an atomicCAS succeeds, which in a full table none does",
            "stop after as many probes as the table has slots, and report that it is full");
      if (loop_.varies(exchange.expected) && find_part([](Term part) { return part->applies(real::equal); }))
        return unbounded("retry", "it judges an atomicCAS by comparing floats, and a NaN never equals itself",
                         "compare the integers that atomicCAS takes and returns");
    }
    // Its inputs are the address, what is there, and what it adds.
    if (read->name.starts_with("atomicAdd") && read->args.size() > 3 && read->args[2]->range.low > 0)
      return unbounded(
          "retry",
          formatv("it draws numbers from '{0}', and ends only if no thread sets that counter back",
                  read->name),
          "also stop after as many rounds as there are numbers to draw");
    const std::string what =
        read->applies("$volatile")
            ? quoted(read)
            : "what " + (read->applies("$asm") ? "inline PTX" : "'" + read->name.str() + "'") + " reads";
    return unbounded("spin wait", formatv("it ends only when another thread changes {0}", what),
                     add_a_deadline);
  }

  std::optional<Finding> converging() const {
    if (!find_part([](Term part) {
          return part->applies(real::less) || part->applies(real::at_most) || part->applies(real::equal);
        }))
      return std::nullopt;
    for (const Variable& variable : loop_.variables) {
      if (variable.sort.is_integer() || variable.sort.is_pointer || !parts_.contains(variable.now) ||
          !variable.next->has(from_float))
        continue;
      const bool counts = variable.next->applies(real::sum) && variable.next->args[0] == variable.now &&
                          !loop_.varies(variable.next->args[1]);
      if (counts)
        return unbounded(
            "step that can be zero",
            formatv("adding {0} no longer changes the floating-point {1} once that is large enough",
                    quoted(variable.next->args[1]), quoted(variable.now)),
            "count the steps with an integer, and compute the position from that");
      return unbounded("convergence",
                       formatv("it ends only when {0} converges, which NaN or oscillation can prevent",
                               quoted(variable.now)),
                       add_a_cap);
    }
    return std::nullopt;
  }

  /// A counter that is tested against a bound, and that some way round the loop fails to bring closer.
  std::optional<Finding> stalled_counter() {
    const Term repeats = view_.repeats(loop_);
    const Term premise = terms_.all({repeats, view_.about(loop_), view_.view(loop_.entered)});
    for (const Term conjunct : conjuncts(repeats)) {
      const Term test = conjunct->op == Op::negation ? conjunct->args[0] : conjunct;
      if (test->op != Op::at_most_zero && test->op != Op::is_zero) continue;
      const Term moving = terms_.summands_where(test->args[0], [&](Term part) { return loop_.varies(part); });
      const llvm::ArrayRef<Term> counters = moving->op == Op::sum ? moving->args : llvm::ArrayRef(moving);
      const auto is_counter = [&](Term part) {
        return loop_.variable(part) && part->range.size() > 2 &&
               !view_.view(loop_.variable(part)->next)->is_opaque();
      };
      if (!llvm::all_of(counters, is_counter)) continue;
      const Term counter = counters.front();
      for (const Outcome& outcome :
           outcomes(terms_, loop_, terms_.subtract(view_.in_next_round(loop_, moving), moving))) {
        const Term gain = outcome.value;
        const Term taken = terms_.all({premise, terms_.all(outcome.branches)});
        if (prover_.solver().proves(taken, test->op == Op::is_zero
                                               ? terms_.equal(terms_.multiply(gain, gain), terms_.yes)
                                               : terms_.less(terms_.no, gain)))
          continue;
        // Set outright, as a flag or a link is, it is no counter.
        if (counters.size() == 1 && factor_of(counter, gain) == -factor_of(counter, moving) &&
            !mentions(terms_.add(gain, moving), counter))
          break;
        if (counters.size() == 1 && terms_.add(gain, moving)->op == Op::select) break;
        Finding finding = bad_step(counter, terms_.scale(gain, factor_of(counter, moving) > 0 ? 1 : -1), gain,
                                   test->op == Op::is_zero);
        note_branches(outcome, finding);
        return finding;
      }
    }
    return std::nullopt;
  }

  Finding bad_step(Term counter, Term step, Term gain, bool must_meet) const {
    const std::string name = quoted(counter);
    if (step->is(0))
      return unbounded("step that can be zero",
                       formatv("on one path round the loop {0} does not change", name),
                       "advance " + name + " on every path, before any 'continue'");
    if (must_meet && !loop_.varies(step))
      return unbounded(
          "step that can pass the end",
          formatv("{0} moves by {1}, and can pass the value that '!=' waits for", name, print(step)),
          "test with '<' or '>'");
    if (gain->range.high < 0 && !must_meet)
      return unbounded("step in the wrong direction",
                       formatv("{0} moves by {1}, away from its bound", name, print(step)),
                       "step toward the bound");
    return unbounded(
        "step that can be zero",
        formatv("{0} moves by {1}, which need not bring it closer to its bound", name, quoted(step)),
        "make sure that the step is at least 1, or leave the loop when it is not");
  }

  void note_branches(const Outcome& outcome, Finding& finding) {
    const Term taken = terms_.all(outcome.branches);
    for (const Branch& branch : loop_.branches) {
      const Term condition = view_.view(branch.condition);
      if (condition->is_constant() || finding.notes.size() >= max_branch_notes) continue;
      const bool is_true = terms_.beyond(condition, taken)->is(1);
      if (is_true || terms_.beyond(terms_.negation(condition), taken)->is(1))
        finding.notes.push_back({sources_.locate(branch.location),
                                 formatv("on the path where this test is {0}", is_true ? "true" : "false")});
    }
  }

  const Loop& loop_;
  FunctionModel& model_;
  Terms& terms_;
  Prover& prover_;
  Assumptions& view_;
  const SourceMap& sources_;
  llvm::SetVector<Term> parts_;
};

}  // namespace

Finding diagnose(const Loop& loop, FunctionModel& model, Prover& prover, const SourceMap& sources) {
  if (!loop.is_recursion) return Diagnosis(loop, model, prover, sources).run();
  return {.rule = Rule::unbounded_recursion,
          .message = "recursion has no bound: no argument of this call shrinks toward a test that ends it",
          .remedy = "pass a depth that falls with each call and stop at 0, or write a loop with a limit"};
}

Finding diagnose_doubt(const Loop& loop, const Proof& proof, Prover& prover) {
  Finding finding{.rule = loop.is_recursion ? Rule::unbounded_recursion : Rule::unbounded_loop,
                  .message = formatv("{0} is bounded only if {1}", loop.is_recursion ? "recursion" : "loop",
                                     describe_assumptions(proof.assumed & doubtful_assumptions)),
                  .remedy = "test that first, or use a counter of a wider type"};
  for (const Counter* counter : prover.counters().in(proof.measures)) {
    if (!loop.is_recursion && (proof.assumed & small_wide_bound) != 0 &&
        counter->wrapping == Wrapping::needs_small_bound)
      return overflow(*counter);
  }
  return finding;
}

Finding diagnose_obstacle(llvm::StringRef obstacle) {
  return {.rule = Rule::unbounded_loop,
          .message = "loop is unproved: " + obstacle.str(),
          .remedy = "simplify the function, or move the loop into one of its own"};
}

std::string describe_assumptions(unsigned assumed) {
  constexpr std::array<std::pair<Assumption, const char*>, 7> texts{{
      {moderate_bound, "its bound is finite and its index arithmetic does not wrap"},
      {positive_step, "its step is positive"},
      {small_wide_bound, "its 64-bit bound fits its 32-bit counter"},
      {right_side, "it starts on the right side of the value that ends it"},
      {steady_memory, "no other thread changes its bound in memory"},
      {clock_advances, "the clock advances"},
      {lock_free_progress, "some thread's atomicCAS succeeds"},
  }};
  std::vector<std::string> parts;
  for (const auto& [assumption, text] : texts) {
    if ((assumed & assumption) != 0) parts.emplace_back(text);
  }
  return llvm::join(parts, ", and ");
}

}  // namespace watchdog::lint
