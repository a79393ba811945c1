#include "launches/judge.hpp"

#include "fix/plan.hpp"
#include "launches/cuda_api.hpp"
#include "launches/mentions.hpp"
#include "launches/running.hpp"
#include "launches/wording.hpp"

namespace watchdog::lint {
namespace {

/// A launch or wait as written, with its copies in all units and instantiations.
using Copies = std::vector<Place>;

llvm::StringSet<> requested_files(const ProjectFacts& project) {
  llvm::StringSet<> files;
  for (const auto& [unit, requested] : llvm::zip(project.units, project.requested))
    if (requested != 0) files.insert(unit.file);
  return files;
}

class Judge {
 public:
  Judge(const ProjectFacts& project, const Settings& settings, Program& program)
      : settings_(settings), program_(program), paths_(program, settings) {
    find_sites(project);
  }

  Verdicts run() {
    FixPlanner fixes(program_, settings_);
    Verdicts verdicts;
    const auto report = [&](Finding finding, Place place) {
      fixes.plan(place, finding);
      verdicts.findings.push_back(std::move(finding));
    };
    for (const auto& [worst, trail] : follow(launches_)) {
      verdicts.sites.push_back(describe_site(program_, worst, trail));
      if (is_finding(trail)) report(describe_launch(program_, worst, trail), worst);
    }
    for (const auto& [wait, launch, trail] : find_dropped_waits())
      report(describe_wait(program_, wait, launch, trail), wait);
    return verdicts;
  }

 private:
  struct Judged {
    Place worst;
    Trail trail;
  };

  struct DroppedWait {
    Place wait;
    Place launch;
    Trail trail;
  };

  void find_sites(const ProjectFacts& project) {
    const llvm::StringSet<> files = requested_files(project);
    std::map<std::pair<Location, bool>, Copies> sites;
    for (FunctionId id = 0; id < program_.size(); ++id)
      for (const auto& [index, step] : llvm::enumerate(program_.function(id).steps))
        if (step.site != none && (step.is_launch() || !step.debug_only))
          sites[{program_.locate(id, step.at), step.is_launch()}].push_back(
              {id, static_cast<unsigned>(index)});

    for (auto& [site, copies] : sites) {
      const auto is_requested = [&, &file = site.first.file](Place copy) {
        return project.requested[program_.unit_of(copy.function)] != 0 || files.contains(file);
      };
      if (llvm::none_of(copies, is_requested)) continue;
      // A template speaks for itself only where it has no instantiation.
      const auto weight = [&](Place copy) {
        return std::pair(!program_.function(copy.function).is_pattern, is_requested(copy));
      };
      const auto best = weight(*std::ranges::max_element(copies, {}, weight));
      std::erase_if(copies, [&](Place copy) { return weight(copy) != best; });
      (site.second ? launches_ : waits_).push_back(std::move(copies));
    }
  }

  NodeId explore(Place origin) {
    return paths_.explore({.place = origin, .state = state_after(program_.step(origin)), .is_after = true});
  }

  std::vector<Judged> follow(const std::vector<Copies>& sites) {
    for (const Copies& copies : sites)
      for (const Place copy : copies) explore(copy);
    const Trails trails(program_, paths_);
    std::vector<Judged> judged;
    for (const Copies& copies : sites) {
      const Place worst = *std::ranges::max_element(copies, {}, [&](Place copy) {
        const Trail trail = trails.from(explore(copy));
        return std::pair(is_finding(trail), trail.grade);
      });
      judged.push_back({worst, trails.from(explore(worst))});
    }
    return judged;
  }

  /// The waits at which a timeout of a checked launch is lost. After any other launch, that is what
  /// gets reported.
  std::vector<DroppedWait> find_dropped_waits() {
    const auto explore_timeout = [&](Place launch, Place wait) {
      State state = state_after(program_.step(launch));
      state.status = {};
      state.status.add(last_error_slot);
      state.sticky = true;
      state.awaited = wait;
      return paths_.explore({.place = launch, .state = state, .is_after = true});
    };
    // Most waits are checked, which is far quicker to see than which launches come before them.
    RunningLaunches running(program_);
    std::vector<std::tuple<Place, Location, Place, NodeId, NodeId>> pairs;
    for (const auto& [wait, trail] : follow(waits_)) {
      if (!is_finding(trail)) continue;
      for (const Place launch : running.at(wait))
        pairs.emplace_back(wait, program_.locate(launch), launch, explore(launch),
                           explore_timeout(launch, wait));
    }
    if (pairs.empty()) return {};
    std::ranges::sort(pairs, std::greater());

    const Trails trails(program_, paths_);
    std::vector<DroppedWait> found;
    for (const auto& [wait, location, launch, refusal, timeout] : pairs) {
      if (!found.empty() && found.back().wait == wait) continue;
      const Grade grade = trails.from(refusal).grade;
      Trail trail = trails.from(timeout);
      if ((grade == Grade::used || grade == Grade::late) && is_finding(trail) &&
          trail.grade != Grade::lost_past_loop)
        found.push_back({wait, launch, std::move(trail)});
    }
    return found;
  }

  const Settings& settings_;
  Program& program_;
  Paths paths_;
  std::vector<Copies> launches_;
  std::vector<Copies> waits_;
};

/// The requested source files that have sites. Another unit that includes one of them has copies of those.
llvm::StringSet<> sources_with_sites(const ProjectFacts& project) {
  llvm::StringSet<> files;
  for (const auto& [unit, facts, requested] : llvm::zip(project.units, project.facts, project.requested))
    if (requested != 0 && facts && !facts->launches.sites.empty()) files.insert(unit.file);
  return files;
}

}  // namespace

bool may_hold_launch_sites(const Unit& unit, IncludeGraph& includes) {
  return llvm::any_of(includes.files_of(unit),
                      [&](const std::string& file) { return names_launch_or_wait(includes.text(file)); });
}

std::vector<std::size_t> units_that_matter(const ProjectFacts& project, const Settings& settings,
                                           IncludeGraph& includes) {
  const llvm::StringSet<> sources = sources_with_sites(project);
  if (llvm::all_of(project.facts, [](const auto& facts) { return facts.has_value(); })) return {};
  Program program(project);
  Judge(project, settings, program).run();

  llvm::StringMap<Answers> answers;
  std::vector<std::size_t> defining;
  std::vector<std::size_t> calling;
  for (const auto& [index, unit] : llvm::enumerate(project.units)) {
    if (project.facts[index]) continue;
    Answers found;
    for (const std::string& file : includes.files_of(unit)) {
      const auto [entry, added] = answers.try_emplace(file);
      if (added) entry->second = find_answers(includes.text(file), program.questions());
      found.has_definition |= entry->second.has_definition;
      found.has_use |= entry->second.has_use || sources.contains(file);
    }
    if (found.has_definition) defining.push_back(index);
    if (found.has_use) calling.push_back(index);
  }
  // Definitions first: one of them may check the status, and then no caller has to be read.
  return defining.empty() ? calling : defining;
}

Verdicts judge_launches(const ProjectFacts& project, const Settings& settings) {
  Program program(project);
  return Judge(project, settings, program).run();
}

}  // namespace watchdog::lint
