#include "launches/running.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace watchdog::lint {

std::set<Place> RunningLaunches::at(Place wait) {
  std::set<Place> launches;
  std::set<FunctionId> left;
  for (std::vector<Place> pending{wait}; !pending.empty();) {
    const Place place = pending.back();
    pending.pop_back();
    const Past& past = before(place);
    launches.insert(past.launches.begin(), past.launches.end());
    if (past.reaches_entry && left.insert(place.function).second)
      llvm::append_range(pending, program_.callers(place.function).calls);
  }
  return launches;
}

const RunningLaunches::Past& RunningLaunches::before(Place place) {
  const auto [entry, added] = pasts_.try_emplace(place);
  if (!added) return entry->second;

  const std::vector<std::vector<unsigned>>& earlier = predecessors(place.function);
  Past past;
  llvm::SmallSetVector<unsigned, 16> steps(llvm::from_range, earlier[place.step]);
  for (std::size_t done = 0; done < steps.size(); ++done) {
    const Place at{place.function, steps[done]};
    const Step& step = program_.step(at);
    const Action action = step.debug_only ? Action::nothing : step.action;
    if (action != Action::nothing && step.is_launch()) past.launches.insert(at);
    bool passes = !llvm::is_contained(
        {Action::launch, Action::driver_launch, Action::wait, Action::thrust_call}, action);
    if (action == Action::call) {
      passes = program_.targets(at).empty();
      for (const FunctionId target : program_.targets(at)) {
        const Past& inside = before({target, exit_step});
        past.launches.insert(inside.launches.begin(), inside.launches.end());
        passes |= inside.reaches_entry;
      }
    }
    past.reaches_entry |= at.step == entry_step;
    if (passes) steps.insert_range(earlier[at.step]);
  }
  return entry->second = std::move(past);
}

const std::vector<std::vector<unsigned>>& RunningLaunches::predecessors(FunctionId id) {
  const std::vector<Step>& steps = program_.function(id).steps;
  const auto [entry, added] = predecessors_.try_emplace(id, steps.size());
  for (unsigned index = 0; added && index < steps.size(); ++index)
    for (const Edge& edge : steps[index].next)
      if (!edge.on_failure) entry->second[edge.to].push_back(index);
  return entry->second;
}

}  // namespace watchdog::lint
