#include "loops/terms/term.hpp"

#include <llvm/ADT/SmallPtrSet.h>

namespace watchdog::lint {

void walk(Term term, llvm::function_ref<bool(Term)> visit) {
  llvm::SmallPtrSet<Term, 32> seen{term};
  llvm::SmallVector<Term, 32> pending{term};
  while (!pending.empty()) {
    const Term part = pending.pop_back_val();
    if (!visit(part)) continue;
    for (const Term argument : llvm::reverse(part->args)) {
      if (seen.insert(argument).second) pending.push_back(argument);
    }
  }
}

std::vector<Term> parts_where(Term term, llvm::function_ref<bool(Term)> wanted) {
  std::vector<Term> parts;
  walk(term, [&](Term part) {
    if (wanted(part)) parts.push_back(part);
    return true;
  });
  return parts;
}

bool mentions(Term term, Term part) {
  bool found = false;
  walk(term, [&](Term candidate) {
    found |= candidate == part;
    return !found && candidate->id > part->id && candidate->epoch >= part->epoch;
  });
  return found;
}

llvm::ArrayRef<Term> conjuncts(const Term& condition) {
  if (condition->op == Op::all) return condition->args;
  return condition->is(1) ? llvm::ArrayRef<Term>() : llvm::ArrayRef<Term>(condition);
}

Int factor_of(Term part, Term sum) {
  if (sum->op != Op::sum) return part == sum ? 1 : 0;
  const auto* found = llvm::find(sum->args, part);
  return found == sum->args.end() ? 0 : sum->factors[found - sum->args.begin()];
}

}  // namespace watchdog::lint
