#include "launches/copies.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include <map>

namespace watchdog::lint {
namespace {

/// Bounds the work on a template whose instantiations all differ.
constexpr std::size_t most_comparisons = 64;

void list_callees(FunctionFacts& function) {
  for (Step& step : function.steps) {
    for (int& callee : step.callees)
      function.callees.push_back(std::exchange(callee, static_cast<int>(function.callees.size())));
  }
}

/// Each round joins the functions whose callees were joined before. Returns whether it joined any.
bool join_equals(LaunchFacts& facts, unsigned first) {
  std::map<std::vector<int>, unsigned> known;
  bool has_joined = false;
  for (const unsigned index : llvm::seq<unsigned>(first, facts.functions.size())) {
    FunctionFacts& function = facts.functions[index];
    std::vector key{static_cast<int>(function.steps_from)};
    for (const int callee : function.callees) {
      const int definition = facts.callees[callee].definition;
      const bool is_plain = definition != none && !facts.functions[definition].is_virtual;
      key.push_back(is_plain ? static_cast<int>(facts.functions[definition].acts_as) : ~callee);
    }
    const unsigned equal = known.try_emplace(std::move(key), index).first->second;
    has_joined |= equal < function.acts_as;
    function.acts_as = std::min(function.acts_as, equal);
  }
  return has_joined;
}

}  // namespace

void share_steps(LaunchFacts& facts, unsigned first) {
  std::map<std::tuple<Position, std::string, bool>, std::vector<unsigned>> owners;
  for (const unsigned index : llvm::seq<unsigned>(first, facts.functions.size())) {
    FunctionFacts& function = facts.functions[index];
    list_callees(function);
    function.steps_from = function.acts_as = index;
    const Callee& identity = facts.callees[function.identity];
    std::vector<unsigned>& copies = owners[{function.at, identity.name, identity.takes_status}];
    const auto same = llvm::find_if(copies, [&](unsigned copy) {
      const FunctionFacts& other = facts.functions[copy];
      return std::tie(other.is_pattern, other.outputs, other.switches, other.steps) ==
             std::tie(function.is_pattern, function.outputs, function.switches, function.steps);
    });
    if (same != copies.end()) {
      function.steps_from = *same;
      function.steps = std::vector<Step>();
    } else if (copies.size() < most_comparisons) {
      copies.push_back(index);
    }
  }
  while (join_equals(facts, first)) {
  }
}

}  // namespace watchdog::lint
