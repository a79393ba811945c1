#include "loops/prover/invariants.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/SaveAndRestore.h>

namespace watchdog::lint {
namespace {

constexpr std::size_t max_counters = 12;
/// How long a chain of invariants may lean on one another.
constexpr unsigned max_depth = 6;

}  // namespace

Term Invariants::is_first_round(const Loop& loop) {
  Term& flag = first_rounds_[&loop];
  // Of epoch 0, so that looking a round ahead leaves it alone.
  if (!flag) flag = terms_.truth(terms_.input("", {{0, 1}}, 0));
  return flag;
}

Term Invariants::definition_of(const Loop& loop, const Variable& variable) {
  Terms::Replacements backward;
  Terms::Replacements forward;
  Terms::Replacements to_start;
  for (const Variable& other : loop.variables) {
    if (&other == &variable || !other.sort.is_number() || !loop.varies(other.next)) continue;
    backward[other.next] = other.now;
    forward[other.now] = other.next;
    to_start[other.now] = other.first;
  }
  const auto keep_fixed = [&](Term part) { return loop.varies(part) ? nullptr : part; };
  const Term formula = terms_.rewrite(variable.next, keep_fixed, backward);
  const auto is_of_this_round = [&](Term part) {
    return part->op == Op::symbol && loop.varies(part) && !forward.contains(part);
  };
  if (!parts_where(formula, is_of_this_round).empty() ||
      terms_.rewrite(formula, keep_fixed, forward) != variable.next ||
      terms_.rewrite(formula, keep_fixed, to_start) != variable.first)
    return terms_.yes;
  return terms_.equal(variable.now, assumptions_.view(formula));
}

Term Invariants::premise(const Loop& loop, llvm::ArrayRef<Term> subjects) {
  const Term entered = assumptions_.view(loop.entered);
  std::vector<Term> facts{entered, assumptions_.repeats(loop), assumptions_.about(loop)};
  llvm::SetVector<const Counter*> counters;
  counters.insert_range(counters_.in(subjects));
  for (std::size_t next = 0; next < std::min(counters.size(), max_counters); ++next) {
    const Counter& counter = *counters[next];
    const Loop& owner = *counter.loop;
    const bool is_running = owner.begin == loop.begin || owner.contains(loop);
    const Term leaves = is_running ? terms_.yes : assumptions_.view(owner.leaves);
    const Term known = terms_.all({of(counter, !is_running), assumptions_.about(owner), leaves});
    const Term reached = terms_.beyond(assumptions_.view(owner.entered), terms_.all(facts));
    facts.push_back(is_running ? known : terms_.implies(reached, known));
    if (is_running) facts.push_back(definition_of(owner, *counter.variable));
    counters.insert_range(counters_.in({assumptions_.view(counter.variable->first), leaves}));
  }
  for (const Term axiom : model_.axioms) {
    const auto is_subject = [&](Term symbol) {
      return llvm::any_of(subjects, [&](Term subject) { return mentions(subject, symbol); });
    };
    if (llvm::all_of(axiom->args[0]->args, is_subject)) facts.push_back(axiom);
  }
  return terms_.all(facts);
}

Term Invariants::of(const Counter& counter, bool with_direction) {
  llvm::DenseMap<const Counter*, Term>& proved = with_direction ? directions_ : signs_;
  if (const Term known = proved.lookup(&counter)) return known;
  const Loop& loop = *counter.loop;
  const Term now = counter.variable->now;
  const Term first = assumptions_.view(counter.variable->first);
  const Term next = assumptions_.view(counter.variable->next);
  const Term at_start = terms_.implies(is_first_round(loop), terms_.equal(now, first));
  if (depth_ == max_depth) return at_start;
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  // A proof that comes back to this variable finds only what needs no proof.
  proved[&counter] = at_start;
  const Term known = premise(
      loop, with_direction ? std::vector{now, next, assumptions_.repeats(loop)} : std::vector{now, next});

  // Each list goes from the strongest guess to the weakest, as the sign of "value - base" and its least size.
  struct Guess {
    Term base;
    Int sign;
    Int least;
  };
  std::vector<Guess> signs{{terms_.no, 1, 1}, {terms_.no, 1, 0}};
  if (first->is_constant() && first->value > 1) signs.insert(signs.begin(), {first, 1, 0});
  const std::vector<Guess> moves{{first, 1, 1}, {first, 1, 0}, {first, -1, 1}, {first, -1, 0}};
  Term invariant = with_direction ? of(counter, false) : at_start;
  for (const Guess& guess : with_direction ? moves : signs) {
    const auto holds = [&](Term value) {
      return terms_.at_most_zero(terms_.sum(guess.least, {value, guess.base}, {-guess.sign, guess.sign}));
    };
    const Term fact =
        holds(first)->is(1) ? holds(now) : terms_.implies(terms_.negation(is_first_round(loop)), holds(now));
    if (!solver_.proves(terms_.all({known, fact}), holds(next))) continue;
    invariant = terms_.all({invariant, fact});
    break;
  }
  return proved[&counter] = invariant;
}

}  // namespace watchdog::lint
