#include "launches/waits.hpp"

#include <llvm/ADT/STLExtras.h>

#include "launches/simplify.hpp"

namespace watchdog::lint {
namespace {

/// Looks back from the waits, into callees and out to callers. It may find too many launches, never too few.
std::map<Location, std::vector<Place>> launches_before(Program& program, const std::set<Place>& waits) {
  struct Point {
    Place place;
    /// A callee that the search has entered leads back to that call alone.
    bool may_leave = true;
    auto operator<=>(const Point&) const = default;
  };
  std::map<Location, std::vector<Place>> launches;
  std::map<FunctionId, std::vector<std::vector<unsigned>>> predecessors;
  std::set<Point> seen;
  std::vector<Point> pending;
  const auto look_before = [&](Point point) {
    const auto [entry, added] = predecessors.try_emplace(point.place.function);
    if (added) entry->second = predecessors_in(program.steps(point.place.function));
    for (const unsigned step : entry->second[point.place.step])
      if (const Point earlier{{point.place.function, step}, point.may_leave}; seen.insert(earlier).second)
        pending.push_back(earlier);
  };
  for (const Place wait : waits) look_before({wait});
  while (!pending.empty()) {
    const Point point = pending.back();
    pending.pop_back();
    const Step& step = program.step(point.place);
    if (step.is_launch()) launches[program.locate(point.place)].push_back(point.place);
    if (step.supersedes_launch() && !step.debug_only) continue;
    look_before(point);
    if (step.action == Action::call)
      for (const FunctionId target : program.targets(point.place)) look_before({{target, exit_step}, false});
    if (point.place.step == entry_step && point.may_leave)
      for (const Place call : program.callers(point.place.function).calls) look_before({call});
  }
  return launches;
}

/// The checked ones among the launches, the last in each file first.
std::vector<Place> checked_launches(Program& program, Paths& paths, const std::set<Place>& waits) {
  std::vector<Place> launches;
  const std::map<Location, std::vector<Place>> found = launches_before(program, waits);
  for (const auto& [location, copies] : llvm::reverse(found)) llvm::append_range(launches, copies);
  for (const Place launch : launches) paths.explore_after(launch);
  const Trails trails(program, paths);
  std::erase_if(launches, [&](Place launch) {
    const Grade grade = trails.from(paths.explore_after(launch)).grade;
    return grade != Grade::used && grade != Grade::late;
  });
  return launches;
}

}  // namespace

std::vector<DroppedWait> find_dropped_waits(Program& program, Paths& paths, const std::set<Place>& dropped) {
  if (dropped.empty()) return {};

  std::vector<std::pair<Place, NodeId>> starts;
  for (const Place launch : checked_launches(program, paths, dropped))
    starts.emplace_back(launch,
                        paths.explore({launch, state_while_running(program.step(launch)), none, true}));

  const Trails trails(program, paths);
  std::map<Location, DroppedWait> found;
  const auto judge = [&](Place launch, NodeId arrival) {
    const Place wait = paths.node(arrival).place;
    const Trail trail = trails.from(arrival);
    if (!trail.is_finding() || trail.grade == Grade::lost_past_loop) return;
    found.try_emplace(program.locate(wait), DroppedWait{wait, launch, trail});
  };
  std::vector<bool> seen(paths.size());
  for (const auto& [launch, start] : starts) {
    for (std::vector<NodeId> pending{start}; !pending.empty();) {
      const NodeId id = pending.back();
      pending.pop_back();
      if (seen[id] || !paths.node(id).state.running) continue;
      seen[id] = true;
      if (dropped.contains(paths.node(id).place)) judge(launch, id);
      llvm::append_range(pending, paths.next(id));
    }
  }
  return {llvm::make_second_range(found).begin(), llvm::make_second_range(found).end()};
}

}  // namespace watchdog::lint
