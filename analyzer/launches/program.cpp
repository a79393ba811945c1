#include "launches/program.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include "model/paths.hpp"

namespace watchdog::lint {
namespace {

/// CMake puts the objects of a target in CMakeFiles/<target>.dir.
llvm::StringRef target_of(const Unit& unit) {
  const auto [target, object] = llvm::StringRef(unit.output).rsplit(".dir/");
  return object.empty() ? "" : target;
}

}  // namespace

Program::Program(const ProjectFacts& project)
    : project_(project), first_of_(project.units.size()), has_main_(project.units.size()) {
  for (const auto& [unit, facts] : llvm::enumerate(project.facts)) {
    first_of_[unit] = size();
    resolved_.emplace_back(facts ? facts->launches.callees.size() : 0);
    if (facts) units_of_.resize(size() + facts->launches.functions.size(), unit);
  }
  llvm::DenseMap<std::tuple<llvm::StringRef, unsigned, unsigned, llvm::StringRef>, unsigned> by_origin(
      size());
  for (FunctionId id = 0; id < size(); ++id) {
    const FunctionFacts& facts = function(id);
    steps_.push_back(&function(beside(id, facts.steps_from)).steps);
    const auto [origin, is_new] = by_origin.try_emplace(
        {facts_of(id).files[facts.at.file], facts.at.line, facts.at.column, identity(id).name},
        twins_.size());
    Twins& twins = is_new ? twins_.emplace_back() : twins_[origin->second];
    twins.members.push_back(id);
    twins.is_instantiated |= !facts.is_pattern;
    twins_of_.push_back(origin->second);
    if (facts.is_main) has_main_[unit_of(id)] = true;
    if (facts.exported) exported_[identity(id).key].push_back(id);
    if (!facts.is_virtual || facts.is_pattern) continue;
    for (const int base : llvm::concat<const int>(facts.overrides, llvm::ArrayRef(facts.identity)))
      overriders_[virtual_key(facts_of(id).callees[base])][virtual_key(identity(id))].push_back(id);
  }
  own_callers_.resize(size());
  for (const auto& [unit, facts] : llvm::enumerate(project.facts))
    if (facts && !facts->launches.callees.empty()) link(unit);
}

void Program::link(std::size_t unit) {
  const LaunchFacts& facts = project_.facts[unit]->launches;
  for (const auto& [index, caller] : llvm::enumerate(facts.functions)) {
    const FunctionId id = first_of_[unit] + static_cast<FunctionId>(index);
    // A template's instantiations say better than the template what follows a call.
    if (caller.is_pattern && twins_of(id).is_instantiated) continue;
    for (const auto& [at, step] : llvm::enumerate(steps(id)))
      for (const int callee : step.callees)
        for (const FunctionId target :
             resolve(unit, caller.callees[callee], step.dispatch == Dispatch::virtual_call)) {
          own_callers_[target].calls.push_back({id, static_cast<unsigned>(at)});
          own_callers_[target].any_other |= target != id;
        }
  }
  for (const Escape& escape : facts.escapes) {
    const Location location{facts.files[escape.at.file], escape.at.line, escape.at.column};
    for (const FunctionId target : resolve(unit, escape.callee, false))
      own_callers_[target].escape = std::min(own_callers_[target].escape.value_or(location), location);
  }
}

llvm::ArrayRef<FunctionId> Program::resolve(std::size_t unit, int index, bool is_virtual) {
  std::optional<FunctionIds>& known = resolved_[unit][index][is_virtual ? 1 : 0];
  if (known) return *known;
  FunctionIds& targets = known.emplace();
  const Callee& callee = project_.facts[unit]->launches.callees[index];
  if (is_virtual) {
    for (const auto& [key, copies] : overriders_[virtual_key(callee)])
      llvm::append_range(targets, llvm::ArrayRef(nearest(unit, callee, copies)).take_front());
  }
  if (!targets.empty()) return targets;
  if (callee.definition != none)
    return targets = {first_of_[unit] + static_cast<FunctionId>(callee.definition)};
  if (!callee.key.empty()) targets = nearest(unit, callee, exported_.lookup(callee.key));
  return targets;
}

// Among definitions of one name, those most likely to be linked with the unit. If that leaves several,
// any of them may be the one.
FunctionIds Program::nearest(std::size_t unit, const Callee& callee,
                             llvm::ArrayRef<FunctionId> definitions) const {
  const auto is_own = [&](FunctionId id) { return unit_of(id) == unit; };
  FunctionIds candidates = llvm::filter_to_vector<2>(definitions, is_own);
  if (candidates.empty())
    candidates = llvm::filter_to_vector<2>(
        definitions, [&](FunctionId id) { return !has_main_[unit] || !has_main_[unit_of(id)]; });
  if (candidates.size() < 2) return candidates;
  const Unit& from = project_.units[unit];
  const llvm::StringRef target = target_of(from);
  const auto closeness = [&](FunctionId id) {
    const Unit& to = project_.units[unit_of(id)];
    return std::tuple(!target.empty() && target == target_of(to),
                      identity(id).declared_in == callee.declared_in, shared_folders(from.file, to.file));
  };
  const auto scores = llvm::map_to_vector(candidates, closeness);
  const auto best = std::ranges::max(scores);
  FunctionIds closest;
  for (const auto& [id, score] : llvm::zip(candidates, scores))
    if (score == best) closest.push_back(id);
  return closest;
}

Location Program::locate(FunctionId id, Position position) const {
  return {facts_of(id).files[position.file], position.line, position.column};
}

llvm::ArrayRef<FunctionId> Program::targets(Place call) {
  const Step& at = step(call);
  if (at.dispatch == Dispatch::indirect) return {};
  const bool is_virtual = at.dispatch == Dispatch::virtual_call;
  if (const Callee& named = callee(call); !named.key.empty() && (is_virtual || named.definition == none))
    questions_.definitions[named.word].insert({unit_of(call.function), &named, is_virtual});
  return resolve(unit_of(call.function), callee_index(call), is_virtual);
}

FunctionId Program::stand_in(FunctionId id) const {
  if (!is_idle(id)) return id;
  return *llvm::find_if(twins_of(id).members, [&](FunctionId twin) {
    return is_idle(twin) && function(twin).exported == function(id).exported &&
           function(twin).outputs == function(id).outputs;
  });
}

const Callers& Program::callers(FunctionId id) {
  const auto [entry, added] = all_callers_.try_emplace(id, own_callers_[id]);
  Callers& callers = entry->second;
  const FunctionFacts& facts = function(id);
  if (!added || facts.is_main || facts.is_kernel) return callers;

  // A copy that its own unit does not call never runs. What counts is how the other copies are called.
  const std::string file = locate(id, facts.at).file;
  const bool shares_callers = is_idle(id) || facts.is_virtual;
  if (facts.exported || facts.is_virtual || (is_idle(id) && file != project_.units[unit_of(id)].file)) {
    questions_.uses[identity(id).word].insert(
        {unit_of(id), &identity(id), facts.is_virtual, shares_callers ? file : ""});
  }
  if (!shares_callers) return callers;
  for (const FunctionId twin : twins_of(id).members) {
    if (twin == id) continue;
    const Callers& others = own_callers_[twin];
    llvm::append_range(callers.calls, others.calls);
    callers.any_other |= others.any_other;
    if (!callers.escape) callers.escape = others.escape;
  }
  return callers;
}

}  // namespace watchdog::lint
