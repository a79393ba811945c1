#include "launches/simplify.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <optional>

namespace watchdog::lint {
namespace {

llvm::DenseSet<Slot> slots_that_can_hold_a_status(const std::vector<Step>& steps, unsigned parameters) {
  std::vector<Slot> pending{last_error_slot};
  for (unsigned i = 0; i < parameters; ++i) pending.push_back(first_parameter_slot + i);
  llvm::DenseMap<Slot, llvm::SmallVector<Slot, 2>> copies;
  for (const Step& step : steps) {
    for (const Argument& argument : step.arguments) pending.push_back(argument.written);
    if (step.action != Action::assign) {
      pending.push_back(step.target);
    } else {
      for (const Slot value : step.values) copies[value].push_back(step.target);
    }
  }
  llvm::DenseSet<Slot> slots;
  while (!pending.empty()) {
    const Slot slot = pending.back();
    pending.pop_back();
    if (slot != no_slot && slots.insert(slot).second) llvm::append_range(pending, copies.lookup(slot));
  }
  return slots;
}

void drop_idle_slots(std::vector<Step>& steps, unsigned parameters) {
  const llvm::DenseSet<Slot> live = slots_that_can_hold_a_status(steps, parameters);
  llvm::DenseSet<Slot> taken;
  const auto keep_live = [&](std::vector<Slot>& values) {
    std::erase_if(values, [&](Slot slot) { return !live.contains(slot); });
    taken.insert_range(values);
  };
  for (Step& step : steps) {
    keep_live(step.values);
    for (Argument& argument : step.arguments) keep_live(argument.values);
    std::erase_if(step.arguments, [](const Argument& a) {
      return a.values.empty() && a.written == no_slot && a.flag == none && a.truth == Truth::unknown;
    });
    const bool is_idle = step.action == Action::assign
                             ? !live.contains(step.target)
                             : step.action == Action::use || step.action == Action::debug_use;
    if (is_idle && step.values.empty()) step.action = Action::nothing;
  }
  for (Step& step : steps)
    if (step.target >= first_temporary_slot && !taken.contains(step.target)) step.target = no_slot;
}

/// Makes idle steps of the branches that decide nothing: all their ways meet again with nothing done, or
/// abort.
class BranchMerger {
 public:
  explicit BranchMerger(std::vector<Step>& steps) : steps_(steps), sequels_(steps.size()) {}

  void run() {
    for (unsigned index = 0; index < steps_.size(); ++index) sequel_of(index);
  }

 private:
  /// The first step from `index` on that does or decides something.
  unsigned sequel_of(unsigned index) {
    Step& step = steps_[index];
    if (index <= exit_step || step.action != Action::nothing || step.doomed) return index;
    if (sequels_[index]) return *sequels_[index];
    sequels_[index] = index;
    std::optional<unsigned> common;
    for (const Edge& edge : step.next) {
      if (step.flag == none && steps_[edge.to].doomed) continue;
      const unsigned sequel = sequel_of(edge.to);
      if (edge.on_failure || edge.skips_loop || common.value_or(sequel) != sequel) return index;
      common = sequel;
    }
    if (!common) return index;
    step.next = {{*common}};
    return *(sequels_[index] = common);
  }

  std::vector<Step>& steps_;
  std::vector<std::optional<unsigned>> sequels_;
};

std::vector<unsigned> drop_idle_steps(std::vector<Step>& steps) {
  const auto is_idle = [&](unsigned index) {
    return index > exit_step && steps[index].action == Action::nothing && steps[index].next.size() == 1;
  };
  std::vector<unsigned> kept;
  std::vector<std::optional<unsigned>> renumbered(steps.size());
  const auto keep = [&](unsigned index) {
    renumbered[index] = static_cast<unsigned>(kept.size());
    kept.push_back(index);
  };
  for (unsigned index = 0; index < steps.size(); ++index)
    if (!is_idle(index)) keep(index);
  for (unsigned index = 0; index < steps.size(); ++index) {
    llvm::SmallDenseSet<unsigned, 8> run;
    unsigned end = index;
    while (!renumbered[end] && run.insert(end).second) end = steps[end].next.front().to;
    // A `goto` loop may consist of idle steps alone.
    if (!renumbered[end]) keep(end);
    for (const unsigned idle : run) renumbered[idle] = renumbered[end];
  }
  std::vector<Step> result;
  for (const unsigned index : kept)
    for (Edge& edge : result.emplace_back(std::move(steps[index])).next) edge.to = *renumbered[edge.to];
  steps = std::move(result);
  return kept;
}

void find_known_flags(std::vector<Step>& steps) {
  std::vector<bool> reached(steps.size());
  reached[entry_step] = true;
  for (std::vector<unsigned> pending{entry_step}; !pending.empty();) {
    const Step& step = steps[pending.back()];
    pending.pop_back();
    for (const Edge& edge : step.next) {
      KnownFlags flags = step.flags_after(step.known);
      if (edge.when != Truth::unknown) flags.set(step.flag, edge.when);
      KnownFlags& known = steps[edge.to].known;
      if (reached[edge.to]) {
        flags.yes &= known.yes;
        flags.no &= known.no;
        if (flags == known) continue;
      }
      reached[edge.to] = true;
      known = flags;
      pending.push_back(edge.to);
    }
  }
}

void find_doomed_steps(std::vector<Step>& steps) {
  const std::vector<std::vector<unsigned>> before = predecessors_in(steps);
  std::vector<std::size_t> ways_out(steps.size());
  std::vector<unsigned> pending;
  for (unsigned index = 0; index < steps.size(); ++index) {
    ways_out[index] = steps[index].next.size();
    if (ways_out[index] == 0) pending.push_back(index);
  }
  while (!pending.empty()) {
    const unsigned index = pending.back();
    pending.pop_back();
    if (index == exit_step || steps[index].action == Action::end_program) continue;
    steps[index].doomed = true;
    for (const unsigned earlier : before[index])
      if (--ways_out[earlier] == 0) pending.push_back(earlier);
  }
}

}  // namespace

std::vector<std::vector<unsigned>> predecessors_in(const std::vector<Step>& steps) {
  std::vector<std::vector<unsigned>> before(steps.size());
  for (unsigned index = 0; index < steps.size(); ++index)
    for (const Edge& edge : steps[index].next) before[edge.to].push_back(index);
  return before;
}

std::vector<unsigned> simplify(std::vector<Step>& steps, unsigned parameters) {
  drop_idle_slots(steps, parameters);
  find_doomed_steps(steps);
  BranchMerger(steps).run();
  std::vector<unsigned> kept = drop_idle_steps(steps);
  find_known_flags(steps);
  return kept;
}

}  // namespace watchdog::lint
