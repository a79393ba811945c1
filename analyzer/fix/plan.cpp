#include "fix/plan.hpp"

#include <llvm/Support/FormatVariadic.h>

#include "fix/layout.hpp"
#include "launches/simplify.hpp"
#include "launches/trails.hpp"

namespace watchdog::lint {
namespace {

constexpr llvm::StringLiteral status_mark = "{0}";
constexpr llvm::StringLiteral message_mark = "{1}";

std::string fill(std::string pattern, llvm::StringRef mark, llvm::StringRef text) {
  if (const std::size_t at = pattern.find(mark); at != std::string::npos)
    pattern.replace(at, mark.size(), text);
  return pattern;
}

/// The steps from which `last` can be reached without passing one that `is_outside`.
std::vector<Place> steps_before(Place last, const std::vector<Step>& steps,
                                llvm::function_ref<bool(Place)> is_outside) {
  const std::vector<std::vector<unsigned>> predecessors = predecessors_in(steps);
  std::vector<Place> found{last};
  for (std::size_t next = 0; next < found.size(); ++next)
    for (const unsigned step : predecessors[found[next].step])
      if (const Place place{last.function, step}; !is_outside(place) && !llvm::is_contained(found, place))
        found.push_back(place);
  return found;
}

}  // namespace

void FixPlanner::plan(Place site, Finding& finding) {
  const Step& step = program_.step(site);
  const LaunchFacts& facts = program_.facts_of(site.function);
  const auto& [name, place] = facts.sites[step.site];
  const bool can_wrap = place.call_end != 0;
  // Only the runtime's launches leave their status behind for a later statement to read.
  const bool must_wrap = step.action != Action::launch;
  finding.no_fix_reason =
      place.obstacle.empty() && must_wrap && !can_wrap ? "it is part of a larger statement" : place.obstacle;
  if (!finding.no_fix_reason.empty()) return;
  const std::optional<Check> check = choose(site.function, place, must_wrap, finding.no_fix_reason);
  if (!check) return;

  const FixFile& file = facts.fix.files[place.file];
  const std::string what = place.is_bare && !name.empty() ? name : "kernel";
  const std::string statement =
      fill(check->pattern, message_mark, what + (can_wrap ? " failed" : " launch failed"));
  if (check->needs_header) finding.fix.push_back(file.include);
  if (const auto [before, after] = llvm::StringRef(statement).split(status_mark);
      can_wrap && !after.empty()) {
    finding.fix.push_back({place.call_begin, before.str()});
    finding.fix.push_back({place.call_end, after.str()});
  } else {
    const Opening& opening = place.opening;
    finding.fix.push_back(opening.brace);
    finding.fix.push_back(
        {opening.before.offset,
         opening.before.text + fill(statement, status_mark, "cudaGetLastError()") + ";" + opening.after});
  }
  std::erase_if(finding.fix, [](const Insertion& insertion) { return insertion.text.empty(); });
  finding.fix_fingerprint = file.fingerprint;
}

std::optional<FixPlanner::Check> FixPlanner::choose(FunctionId function, const FixPlace& place,
                                                    bool must_wrap, std::string& obstacle) {
  const FixFacts& facts = program_.facts_of(function).fix;
  std::vector<const Idiom*> idioms;
  for (const unsigned index : place.idioms) {
    const Idiom& idiom = facts.idioms[index];
    if ((idiom.kind == Idiom::Kind::takes_driver_status) == place.is_driver_call &&
        (!must_wrap || idiom.kind != Idiom::Kind::reads_last_error))
      idioms.push_back(&idiom);
  }
  std::ranges::sort(idioms, std::greater(), [&](const Idiom* idiom) {
    return std::tuple(
        place.call_end != 0 ? idiom->kind != Idiom::Kind::reads_last_error : idiom->last_error_uses,
        idiom->uses, idiom);
  });
  for (const Idiom* idiom : idioms)
    if (only_checks(function, *idiom)) return Check{idiom->pattern};

  if (place.is_driver_call) {
    obstacle = "the file has no macro that checks a CUresult";
    return std::nullopt;
  }
  if (const llvm::StringRef named = llvm::StringRef(settings_.fix_macro).split('(').first; !named.empty()) {
    const auto macros = llvm::ArrayRef(facts.macros).slice(place.first_macro, place.macros);
    const auto* macro = std::ranges::find(macros, named, &CheckMacro::name);
    if (macro != macros.end() && (macro->takes_status || !must_wrap))
      return Check{macro->name + (macro->takes_status ? "({0})" : "()")};
    obstacle = llvm::formatv(macro == macros.end() ? "'{0}', the macro in the settings, is not defined here"
                                                   : "'{0}', the macro in the settings, takes no status",
                             named);
    return std::nullopt;
  }
  if (!facts.files[place.file].can_include) {
    obstacle = llvm::formatv("the file has no check of its own, and cannot include {0}", check_header);
    return std::nullopt;
  }
  return Check{place.call_end != 0 ? "WATCHDOG_GUARD_CHECK({0})" : "WATCHDOG_GUARD_CHECK_LAUNCH()", true};
}

// An idiom is tried as a launch would try it: a status that it is given must be used before it ends.
bool FixPlanner::only_checks(FunctionId neighbour, const Idiom& idiom) {
  const auto [known, added] = verified_.try_emplace(&idiom, false);
  if (!added) return known->second;
  const Place start{program_.beside(neighbour, idiom.function), idiom.step};
  const bool is_given_status = idiom.kind != Idiom::Kind::reads_last_error;
  const auto is_inside = [&](Place place) {
    const Position at = program_.step(place).at;
    return place.function == start.function && idiom.begin <= at && at <= idiom.end;
  };
  std::set<FunctionId> seen;
  for (Place place{start.function, 0}; place.step < program_.steps(start.function).size(); ++place.step)
    if (is_inside(place) && !(is_given_status && place == start) && uses_gpu(place, seen)) return false;

  PathState state;
  state.status.add(is_given_status ? program_.step(start).target : last_error_slot);
  // Steps that only keep track of flags have no position.
  const auto is_outside = [&](Place place) { return program_.step(place).at.line != 0 && !is_inside(place); };
  Paths paths(program_, settings_, is_outside);
  std::vector<NodeId> firsts{paths.explore({.place = start, .state = state, .is_after = is_given_status})};
  // An earlier branch of the idiom may lead past the step that reads the status.
  if (!is_given_status) {
    for (const Place place : steps_before(start, program_.steps(start.function), is_outside))
      if (is_inside(place)) firsts.push_back(paths.explore({.place = place, .state = state}));
  }
  const Trails trails(program_, paths);
  return known->second =
             llvm::all_of(firsts, [&](NodeId first) { return trails.from(first).grade == Grade::used; });
}

/// Whether a step launches, waits or does other work, except on its way to report a failure.
bool FixPlanner::uses_gpu(Place place, std::set<FunctionId>& seen) {
  const Step& step = program_.step(place);
  if (step.doomed) return false;
  if (step.is_launch() ||
      llvm::is_contained({Action::wait, Action::cuda_call, Action::thrust_call}, step.action))
    return true;
  if (step.action != Action::call) return false;
  for (const FunctionId target : program_.targets(place)) {
    if (!seen.insert(target).second) continue;
    for (Place inner{target, 0}; inner.step < program_.steps(target).size(); ++inner.step)
      if (uses_gpu(inner, seen)) return true;
  }
  return false;
}

}  // namespace watchdog::lint
