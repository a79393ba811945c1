#include "loops/prover/solver.hpp"

#include <llvm/ADT/SmallPtrSet.h>
#include <z3++.h>

#include "loops/prover/known_answers.hpp"
#include "loops/prover/smt.hpp"

namespace watchdog::lint {
namespace {

constexpr unsigned questions_for_a_loop = 200;
/// Questions that are left open take the longest, and a loop with several is hardly ever proved.
constexpr unsigned open_questions_for_a_loop = 3;
constexpr unsigned bit_questions_for_a_loop = 8;
constexpr unsigned steps_for_a_question = 400'000;
/// Premises count if a chain of this many shared unknowns leads to them from the claim.
constexpr int premise_reach = 3;

z3::check_result check(z3::context& context, const std::string& text, unsigned steps) {
  try {
    z3::solver solver(context, z3::solver::simple());
    solver.set("rlimit", steps);
    solver.set("ctrl_c", false);
    // The simplex solver. The default one can run on past the limit.
    solver.set("arith.solver", 2U);
    solver.from_string(text.c_str());
    return solver.check();
  } catch (const z3::exception&) {
    return z3::unknown;
  }
}

z3::check_result ask_z3(const std::string& text) {
  // A context takes longer to make than most questions take, but what it has seen sways the count of steps.
  // So the verdict that a question is too hard comes from a new one.
  thread_local z3::context used;
  const z3::check_result quick = check(used, text, steps_for_a_question / 20);
  if (quick != z3::unknown) return quick;
  z3::context unused;
  return check(unused, text, steps_for_a_question);
}

Satisfiable answer(const std::string& text) {
  return recall_or_ask(text, [&] {
    const z3::check_result result = ask_z3(text);
    if (result == z3::unknown) return Satisfiable::unknown;
    return result == z3::sat ? Satisfiable::yes : Satisfiable::no;
  });
}

}  // namespace

void Solver::renew_budget() {
  questions_left_ = questions_for_a_loop;
  open_questions_left_ = open_questions_for_a_loop;
  bit_questions_left_ = bit_questions_for_a_loop;
  ran_out_ = false;
}

const std::vector<Term>& Solver::unknowns_of(Term term) {
  const auto [entry, added] = unknowns_.try_emplace(term);
  if (added) {
    walk(term, [&unknowns = entry->second](Term part) {
      if (part->is_opaque()) unknowns.push_back(part);
      return !part->is_opaque();
    });
  }
  return entry->second;
}

bool Solver::refutes(Term condition) {
  if (condition->is_constant()) return condition->is(0);
  if (questions_left_ == 0 || open_questions_left_ == 0) {
    ran_out_ = true;
    return false;
  }
  --questions_left_;
  const std::optional<std::string> integers = to_smt(condition, Theory::integers);
  Satisfiable result = integers ? answer(*integers) : Satisfiable::unknown;
  const bool tries_bits = result != Satisfiable::no && use_bits && bit_questions_left_ > 0;
  if (const std::optional<std::string> bits = tries_bits ? to_smt(condition, Theory::bits) : std::nullopt) {
    result = answer(*bits);
    ran_out_ |= --bit_questions_left_ == 0;
  }
  if (result == Satisfiable::unknown) {
    ran_out_ = true;
    --open_questions_left_;
  }
  return result == Satisfiable::no;
}

bool Solver::contradicts(Term premise, Term claim) {
  const std::vector<Term> subjects = unknowns_of(claim);
  std::vector<Term> parts{claim};
  llvm::copy_if(conjuncts(premise), std::back_inserter(parts), [&](Term part) {
    return llvm::all_of(unknowns_of(part),
                        [&](Term unknown) { return llvm::is_contained(subjects, unknown); });
  });
  return parts.size() == 1 ? claim->is(0) : refutes(terms_.all(parts));
}

bool Solver::proves(Term premise, Term claim) {
  if (claim->is_constant() || premise->is(0)) return claim->is(1) || premise->is(0);
  if (claim->op == Op::all)
    return llvm::all_of(claim->args, [&](Term part) { return proves(premise, part); });
  std::vector<Term> chosen{terms_.negation(claim)};
  if (terms_.all({premise, chosen.front()})->is(0)) return true;

  std::vector<Term> others = conjuncts(premise);
  llvm::SmallPtrSet<Term, 16> unknowns;
  for (std::size_t known = 0, hop = 0; hop < premise_reach && known < chosen.size(); ++hop) {
    for (; known < chosen.size(); ++known) unknowns.insert_range(unknowns_of(chosen[known]));
    std::erase_if(others, [&](Term other) {
      const bool bears =
          llvm::any_of(unknowns_of(other), [&](Term unknown) { return unknowns.contains(unknown); });
      if (bears) chosen.push_back(other);
      return bears;
    });
  }
  return refutes(terms_.all(chosen));
}

}  // namespace watchdog::lint
