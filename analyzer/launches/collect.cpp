#include "launches/collect.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/ParentMap.h>

#include "fix/collect.hpp"
#include "launches/copies.hpp"
#include "launches/cuda_api.hpp"
#include "launches/lower.hpp"
#include "parse/execution_space.hpp"

namespace watchdog::lint {
namespace {

using namespace clang;

void add_overridden(const CXXMethodDecl& method, Tables& tables, std::vector<int>& callees) {
  for (const CXXMethodDecl* base : method.overridden_methods()) {
    callees.push_back(tables.callee(*base));
    add_overridden(*base, tables, callees);
  }
}

bool is_exported(const FunctionDecl& function) {
  if (function.isTemplated() || function.isInvalidDecl() || is_kernel(function)) return false;
  return !isDiscardableGVALinkage(function.getASTContext().GetGVALinkageForFunction(&function));
}

FunctionFacts describe(const FunctionDecl& function, Tables& tables) {
  FunctionFacts facts{.identity = tables.callee(function),
                      .at = tables.position(function.getBody()->getBeginLoc()),
                      .exported = is_exported(function),
                      .is_main = function.isMain(),
                      .is_kernel = is_kernel(function),
                      .is_pattern = function.isTemplated()};
  if (const auto* method = dyn_cast<CXXMethodDecl>(&function); method && method->isVirtual()) {
    facts.is_virtual = true;
    add_overridden(*method, tables, facts.overrides);
  }
  return facts;
}

/// The flow of a function that has nothing to do with CUDA: whatever it is given counts as output.
std::vector<Step> plain_flow(const FunctionDecl& function, Position at) {
  Step entry{.action = Action::use, .at = at, .next = {{exit_step}}};
  for (unsigned i = 0; i < function.getNumParams(); ++i) entry.values.push_back(first_parameter_slot + i);
  return {entry, {.at = at}};
}

/// Stands between the functions that a getter such as `pick_launcher(type)` returns and those that call
/// its result, which may be in other units.
void add_result_of(const FunctionDecl& getter, const PassContext& pass, LaunchFacts& facts) {
  Step call = pass.indirect_call(pass.survey.returned_by(getter));
  if (call.callees.empty()) return;
  FunctionFacts result = describe(getter, pass.tables);
  result.identity = pass.tables.callee(getter, true);
  result.is_virtual = false;
  call.at = result.at;
  call.target = return_slot;
  call.next = {{exit_step}};
  result.steps = {{.at = result.at, .next = {{exit_step + 1}}}, {.at = result.at}, std::move(call)};
  facts.callees[result.identity].definition = static_cast<int>(facts.functions.size());
  facts.functions.push_back(std::move(result));
}

}  // namespace

bool bear_on_launches(llvm::ArrayRef<const FunctionDecl*> functions, ParsedUnit unit) {
  unit.host_side = false;
  return Survey(unit).needs_any_of(functions);
}

void collect_launches(const ParsedUnit& unit, Preprocessor& preprocessor, LaunchFacts& facts) {
  Survey survey(unit);
  DebugCode debug(preprocessor, unit.files, survey.readers());
  // A helper may consist of nothing but a check that this build leaves out.
  for (const FunctionDecl* function : survey.definitions()) {
    if (!runs_on_host(*function) && !survey.matters(*function)) continue;
    if (llvm::any_of(debug.checks_in(*function),
                     [](const DebugCheck& check) { return check.reads_last_error; }))
      survey.include(*function);
  }

  const auto first = static_cast<unsigned>(facts.functions.size());
  Tables tables(unit.sources, facts);
  const PassContext pass{unit, survey, debug, tables};
  FixCollector fixes(preprocessor, pass, facts);
  std::map<std::pair<Position, Action>, int> sites;
  for (const FunctionDecl* function : survey.definitions()) {
    const bool matters = survey.matters(*function);
    if (!matters && !is_exported(*function)) continue;
    add_result_of(*function, pass, facts);
    const int index = static_cast<int>(facts.functions.size());
    FunctionFacts& added = facts.functions.emplace_back(describe(*function, tables));
    facts.callees[added.identity].definition = index;
    if (!matters) {
      added.steps = plain_flow(*function, added.at);
      continue;
    }

    const ParentMap parents(function->getBody());
    Flow flow = lower(pass, *function, parents, debug.checks_in(*function));
    for (const auto& [step, expression] : llvm::zip(flow.steps, flow.calls)) {
      if ((!step.is_launch() && step.action != Action::wait) || !unit.sources.is_own(expression->getEndLoc()))
        continue;
      const auto [site, is_new] = sites.try_emplace({step.at, step.action}, facts.sites.size());
      step.site = site->second;
      if (!is_new) continue;
      const Call call = *as_call(*expression);
      facts.sites.push_back({plain_api_name(call.name).str()});
      fixes.add_site(site->second, call, *function, parents);
    }
    fixes.add_idioms(index, flow, *function, parents);
    added.steps = std::move(flow.steps);
    added.outputs = std::move(flow.outputs);
    added.switches = std::move(flow.switches);
  }
  for (const Survey::Handover& escape : survey.escapes())
    if (survey.matters(*escape.function))
      facts.escapes.push_back(
          {tables.callee(*escape.function, escape.is_result), tables.position(escape.location)});
  fixes.finish();
  share_steps(facts, first);
}

}  // namespace watchdog::lint
