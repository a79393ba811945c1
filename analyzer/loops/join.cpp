#include "loops/join.hpp"

#include <algorithm>
#include <functional>
#include <tuple>

namespace watchdog::lint {

void merge_loop_facts(std::vector<LoopFact>& facts) {
  const auto place = [](const LoopFact& fact) { return std::tie(fact.site.location, fact.site.kind); };
  // The texts break ties, so that the order of the units does not matter.
  const auto weight = [](const LoopFact& fact) {
    const int harm = fact.finding ? 1 + static_cast<int>(info(fact.finding->rule).severity) : 0;
    return std::make_tuple(fact.evidence, harm, fact.site.reason.size(), std::cref(fact.site.reason));
  };
  std::ranges::stable_sort(facts, [&](const LoopFact& one, const LoopFact& other) {
    return place(one) != place(other) ? place(one) < place(other) : weight(one) > weight(other);
  });
  facts.erase(std::ranges::unique(facts, {}, place).begin(), facts.end());
}

void join_loops(std::span<const SharedFacts> units, std::span<const char> requested, Verdicts& verdicts) {
  std::vector<LoopFact> facts;
  for (std::size_t index = 0; index < units.size(); ++index) {
    if (requested[index] && units[index])
      facts.insert(facts.end(), units[index]->loops.begin(), units[index]->loops.end());
  }
  merge_loop_facts(facts);
  for (LoopFact& fact : facts) {
    verdicts.sites.push_back(std::move(fact.site));
    if (fact.finding) verdicts.findings.push_back(std::move(*fact.finding));
  }
}

}  // namespace watchdog::lint
