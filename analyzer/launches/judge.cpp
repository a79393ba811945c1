#include "launches/judge.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Support/Parallel.h>

#include "fix/plan.hpp"
#include "launches/cuda_api.hpp"
#include "launches/mentions.hpp"
#include "launches/waits.hpp"
#include "launches/wording.hpp"

namespace watchdog::lint {
namespace {

/// A launch or wait as written, with its copies in all units and instantiations.
using Copies = std::vector<Place>;

/// The requested source files that have sites. Another unit that includes one of them has copies of those.
llvm::StringSet<> sources_with_sites(const ProjectFacts& project) {
  llvm::StringSet<> files;
  for (const auto& [unit, facts, requested] : llvm::zip(project.units, project.facts, project.requested))
    if (requested != 0 && facts && !facts->launches.sites.empty()) files.insert(unit.file);
  return files;
}

struct Sites {
  std::vector<Copies> launches;
  std::vector<Place> waits;
};

Sites requested_sites(const ProjectFacts& project, const Program& program) {
  std::map<std::pair<Location, bool>, Copies> all;
  for (FunctionId id = 0; id < program.size(); ++id)
    for (const auto& [index, step] : llvm::enumerate(program.function(id).steps))
      if (step.site != none && (step.is_launch() || !step.debug_only))
        all[{program.locate(id, step.at), step.is_launch()}].push_back({id, static_cast<unsigned>(index)});

  const llvm::StringSet<> sources = sources_with_sites(project);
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
  for (const auto& [wait, launch, trail] : find_dropped_waits(program, paths, sites.waits))
    report(describe_wait(program, wait, launch, trail), wait);
  return verdicts;
}

std::vector<std::size_t> units_that_matter(const ProjectFacts& project, const Questions& questions,
                                           IncludeGraph& includes) {
  const llvm::StringSet<> sources = sources_with_sites(project);
  llvm::MapVector<llvm::StringRef, Answers> answers;
  for (const auto& [unit, facts] : llvm::zip(project.units, project.facts)) {
    if (facts) continue;
    for (const std::string& file : includes.files_of(unit)) answers.try_emplace(file);
  }
  if (!questions.definitions.empty() || !questions.uses.empty()) {
    const Mentions mentions(questions);
    llvm::parallelForEach(answers,
                          [&](auto& entry) { entry.second = mentions.find_in(includes.text(entry.first)); });
  }

  std::vector<std::size_t> defining;
  std::vector<std::size_t> calling;
  for (const auto& [index, unit] : llvm::enumerate(project.units)) {
    if (project.facts[index]) continue;
    Answers found;
    for (const std::string& file : includes.files_of(unit)) {
      const Answers in_file = answers.lookup(file);
      found.has_definition |= in_file.has_definition;
      found.has_use |= in_file.has_use || sources.contains(file);
    }
    if (found.has_definition) defining.push_back(index);
    if (found.has_use) calling.push_back(index);
  }
  // Definitions first: one of them may check the status, and then no caller has to be read.
  return defining.empty() ? calling : defining;
}

}  // namespace

bool may_hold_launch_sites(const Unit& unit, IncludeGraph& includes) {
  return llvm::any_of(includes.files_of(unit),
                      [&](const std::string& file) { return names_launch_or_wait(includes.text(file)); });
}

LaunchVerdicts judge_launches(const ProjectFacts& project, const Settings& settings, IncludeGraph& includes) {
  Program program(project);
  Verdicts verdicts = judge(project, settings, program);
  return {std::move(verdicts), units_that_matter(project, program.questions(), includes)};
}

}  // namespace watchdog::lint
