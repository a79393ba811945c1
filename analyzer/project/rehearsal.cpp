#include "project/rehearsal.hpp"

#include <llvm/ADT/Sequence.h>
#include <llvm/Support/Parallel.h>

#include "launches/outline.hpp"

namespace watchdog::lint {

Rehearsal::Rehearsal(const ProjectFacts& project, Results& results)
    : units_(project.units),
      results_(results),
      earlier_(std::from_range, project.facts),
      requested_(std::from_range, project.requested),
      facts_(earlier_) {}

void Rehearsal::skip_to(const std::vector<std::size_t>& units) {
  std::vector<SharedFacts> facts = earlier_;
  llvm::parallelForEach(
      units, [&](std::size_t unit) { facts[unit] = results_.find(units_[unit], Purpose::context); });
  if (llvm::any_of(units, [&](std::size_t unit) { return !facts[unit]; })) return;
  facts_ = std::move(facts);
  asked_for_ = units;
}

void Rehearsal::play(llvm::function_ref<LaunchVerdicts(const ProjectFacts&)> judge,
                     llvm::function_ref<bool()> is_late) {
  while (!is_late()) {
    const std::vector<std::size_t> unread = judge({units_, facts_, requested_}).others.unread;
    if (unread.empty()) return;
    asked_for_.append_range(unread);
    for (const std::size_t unit : unread) {
      if (!is_late()) facts_[unit] = results_.find(units_[unit], Purpose::context);
      if (!facts_[unit]) return;
    }
  }
}

bool Rehearsal::stands_for(const ProjectFacts& project, std::size_t unit) const {
  const SharedFacts& then = earlier_[unit];
  const SharedFacts& now = project.facts[unit];
  if (requested_[unit] != project.requested[unit]) return false;
  if (!then || !now || then == now) return then == now;
  // Copies of a function are told by their positions, so these have to be comparable across units.
  const std::string& file = project.units[unit].file;
  const auto shares_file = [&](std::size_t other) {
    return other != unit && facts_[other] && llvm::is_contained(facts_[other]->launches.files, file);
  };
  return then->own_files == now->own_files && llvm::none_of(llvm::seq(facts_.size()), shares_file) &&
         have_same_outline(then->launches, now->launches, file);
}

std::vector<std::size_t> Rehearsal::foreseen(const ProjectFacts& project) const {
  const auto is_alike = [&](std::size_t unit) { return stands_for(project, unit); };
  if (asked_for_.empty() || !llvm::all_of(llvm::seq(facts_.size()), is_alike)) return {};
  return asked_for_;
}

void Rehearsal::supply(llvm::ArrayRef<std::size_t> units, std::span<SharedFacts> facts) const {
  for (const std::size_t unit : units) {
    if (!facts[unit] && !earlier_[unit]) facts[unit] = facts_[unit];
  }
}

}  // namespace watchdog::lint
