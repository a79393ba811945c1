#include "launches/judge.hpp"

#include "fix/plan.hpp"
#include "launches/cuda_api.hpp"
#include "launches/relevance.hpp"
#include "launches/waits.hpp"
#include "launches/wording.hpp"

namespace watchdog::lint {
namespace {

/// A launch or wait as written, with its copies in all units and instantiations.
using Copies = std::vector<Place>;

struct Sites {
  std::vector<Copies> launches;
  std::vector<Place> waits;
};

Sites requested_sites(const ProjectFacts& project, const Program& program) {
  std::map<std::pair<Location, bool>, Copies> all;
  for (FunctionId id = 0; id < program.size(); ++id)
    for (const auto& [index, step] : llvm::enumerate(program.steps(id)))
      if (step.site != none && (step.is_launch() || !step.debug_only))
        all[{program.locate(id, step.at), step.is_launch()}].push_back({id, static_cast<unsigned>(index)});

  const llvm::StringMap<std::size_t> sources = sources_with_sites(project);
  Sites sites;
  for (auto& [site, copies] : all) {
    const auto is_requested = [&, &file = site.first.file](Place copy) {
      return project.requested[program.unit_of(copy.function)] != 0 || sources.contains(file);
    };
    if (llvm::none_of(copies, is_requested)) continue;
    // A template speaks for itself only where it has no instantiation.
    const auto weight = [&](Place copy) {
      return std::pair(!program.function(copy.function).is_pattern, is_requested(copy));
    };
    const auto best = weight(*std::ranges::max_element(copies, {}, weight));
    std::erase_if(copies, [&](Place copy) { return weight(copy) != best; });
    if (site.second) {
      sites.launches.push_back(std::move(copies));
    } else {
      llvm::append_range(sites.waits, copies);
    }
  }
  return sites;
}

Verdicts judge(const ProjectFacts& project, const Settings& settings, Program& program) {
  const Sites sites = requested_sites(project, program);
  Paths paths(program, settings);
  for (const Copies& copies : sites.launches)
    for (const Place copy : copies) paths.explore_after(copy);
  for (const Place wait : sites.waits) paths.explore_after(wait);

  Verdicts verdicts;
  FixPlanner fixes(program, settings);
  const auto report = [&](Finding finding, Place place) {
    fixes.plan(place, finding);
    verdicts.findings.push_back(std::move(finding));
  };
  const Trails trails(program, paths);
  for (const Copies& copies : sites.launches) {
    const Place worst = *std::ranges::max_element(copies, {}, [&](Place copy) {
      const Trail trail = trails.from(paths.explore_after(copy));
      return std::pair(trail.is_finding(), trail.grade);
    });
    const Trail trail = trails.from(paths.explore_after(worst));
    verdicts.sites.push_back(describe_site(program, worst, trail));
    if (trail.is_finding()) report(describe_launch(program, worst, trail), worst);
  }
  // Most waits are checked, and seeing that takes no look at what comes before them.
  std::set<Place> dropped(std::from_range, sites.waits);
  std::erase_if(dropped, [&](Place wait) { return !trails.from(paths.explore_after(wait)).is_finding(); });
  for (const auto& [wait, launch, trail] : find_dropped_waits(program, paths, dropped))
    report(describe_wait(program, wait, launch, trail), wait);
  return verdicts;
}

}  // namespace

bool may_hold_launch_sites(const Unit& unit, IncludeGraph& includes) {
  return llvm::any_of(includes.files_of(unit),
                      [&](const std::string& file) { return names_launch_or_wait(includes.text(file)); });
}

LaunchVerdicts judge_launches(const ProjectFacts& project, const Settings& settings, IncludeGraph& includes,
                              MentionIndex& mentions) {
  Program program(project);
  Verdicts verdicts = judge(project, settings, program);
  return {std::move(verdicts), find_relevant_units(project, program, includes, mentions)};
}

}  // namespace watchdog::lint
