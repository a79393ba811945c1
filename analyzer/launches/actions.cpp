#include "launches/actions.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/ParentMap.h>
#include <clang/Basic/SourceManager.h>

namespace watchdog::lint {
namespace {

using namespace clang;

bool is_virtual_call(const Call& call) {
  const auto* method = dyn_cast<CXXMethodDecl>(call.function);
  const auto* member = call.callee ? dyn_cast<MemberExpr>(call.callee->IgnoreParens()) : nullptr;
  if (!method || !method->isVirtual() || !call.object || (member && member->hasQualifier())) return false;
  return method->getDevirtualizedMethod(call.object, false) != method;
}

/// Whether the callee's test of the parameter is sure to come out as a test of the argument would.
bool may_be_a_switch(const Call& call, const Expr& argument, const ParmVarDecl& parameter) {
  const QualType type = parameter.getType();
  if (call.expression->isInstantiationDependent() || !type->isIntegerType()) return false;
  return type->isBooleanType() ||
         isa<IntegerLiteral, CXXBoolLiteralExpr, CXXDefaultArgExpr>(argument.IgnoreParenImpCasts());
}

/// A launch starts at the kernel's name, unless a macro supplies the chevrons.
SourceLocation location_of(const Call& call, const SourceManager& manager) {
  const SourceLocation begin = call.expression->getBeginLoc();
  const auto* launch = dyn_cast<CUDAKernelCallExpr>(call.expression);
  if (!launch || !launch->getConfig()) return begin.isValid() ? begin : call.expression->getExprLoc();
  const SourceLocation chevrons = launch->getConfig()->getEndLoc();
  return manager.getFileLoc(chevrons) < manager.getFileLoc(begin) ? chevrons : begin;
}

}  // namespace

Step PassContext::indirect_call(const Survey::Handovers& targets) const {
  Step step{.action = Action::call, .dispatch = Dispatch::indirect};
  for (const Survey::Handover& target : targets)
    if (survey.matters(*target.function))
      step.callees.push_back(tables.callee(*target.function, target.is_result));
  return step;
}

Actions::Actions(const PassContext& pass, const FunctionDecl& function, const CFG& cfg,
                 const ParentMap& parents, std::vector<DebugCheck> debug_checks)
    : pass_(pass),
      function_(function),
      parents_(parents),
      debug_checks_(std::move(debug_checks)),
      variables_(function),
      conditions_(function, cfg, parents, [this](const Call& call) { return is_followed(call); }) {}

Actions::Steps Actions::at_entry() {
  std::vector<Slot> parameters;
  for (const auto& [index, parameter] : llvm::enumerate(function_.parameters())) {
    const Slot slot = first_parameter_slot + static_cast<Slot>(index);
    parameters.push_back(slot);
    if (variables_.slot_of(*parameter) == no_slot)
      add({.action = Action::use, .values = {slot}}, parameter->getLocation());
  }
  for (const DebugCheck& check : debug_checks_) {
    std::vector<Slot> values;
    if (check.reads_last_error) values.push_back(last_error_slot);
    llvm::copy_if(parameters, std::back_inserter(values),
                  [&](Slot slot) { return check.words.contains(variables_.name_of(slot)); });
    add_debug_use(check, std::move(values));
  }
  return std::exchange(steps_, {});
}

Actions::Steps Actions::of(const CFGElement& element) {
  if (const auto statement = element.getAs<CFGStmt>()) {
    add_statement(*statement->getStmt());
  } else if (const auto start = element.getAs<CFGInitializer>()) {
    const CXXCtorInitializer* initializer = start->getInitializer();
    // An object that only wraps a status is its constructor's result, and its user has to look at it.
    const bool only_wraps =
        pass_.survey.destructors_of(cast<CXXMethodDecl>(function_).getFunctionObjectParameterType()).empty();
    add_store({only_wraps ? return_slot : no_slot, true, initializer->getAnyMember()}, initializer->getInit(),
              initializer->getSourceLocation());
  } else if (const auto end = element.getAs<CFGAutomaticObjDtor>()) {
    for (const FunctionDecl* destructor : pass_.survey.destructors_of(end->getVarDecl()->getType()))
      add_implicit_call(*destructor, *end->getVarDecl());
  } else if (const auto cleanup = element.getAs<CFGCleanupFunction>()) {
    add_implicit_call(*cleanup->getFunctionDecl(), *cleanup->getVarDecl());
  }
  return std::exchange(steps_, {});
}

Step Actions::branch(const Stmt& statement, const Expr& condition) {
  const auto* operation = dyn_cast<Expr>(&statement);
  const auto* choice = dyn_cast<AbstractConditionalOperator>(&statement);
  const SourceLocation location = choice      ? choice->getQuestionLoc()
                                  : operation ? operation->getExprLoc()
                                              : statement.getBeginLoc();
  return {.action = Action::use,
          .at = pass_.tables.position(location),
          .values = variables_.values_of(&condition),
          .debug_only = pass_.debug.is_debug_only(location)};
}

bool Actions::never_returns(const CFGElement& element) {
  const auto statement = element.getAs<CFGStmt>();
  if (!statement) return false;
  const std::optional<Call> call = as_call(*statement->getStmt());
  if (!call) return isa<CXXThrowExpr>(statement->getStmt());
  return call->name == "__trap" || (call->function && call->function->isNoReturn());
}

void Actions::add_statement(const Stmt& statement) {
  if (const std::optional<Call> call = as_call(statement)) {
    add_call(*call);
  } else if (const auto* declarations = dyn_cast<DeclStmt>(&statement)) {
    for (const Decl* decl : declarations->decls()) {
      const auto* variable = dyn_cast<VarDecl>(decl);
      if (!variable) continue;
      add_store({variables_.slot_of(*variable), false, variable}, variable->getInit(),
                variable->getLocation());
      add_flag_updates(variable, variable->getInit());
    }
  } else if (const auto* binary = dyn_cast<BinaryOperator>(&statement); binary && binary->isAssignmentOp()) {
    Variables::Destination destination = variables_.destination_of(*binary->getLHS());
    destination.is_part |= binary->isCompoundAssignmentOp();
    add_store(destination, binary->getRHS(), binary->getOperatorLoc());
    add_flag_updates(destination.storage, destination.is_part ? nullptr : binary->getRHS());
  } else if (const auto* unary = dyn_cast<UnaryOperator>(&statement);
             unary && unary->isIncrementDecrementOp()) {
    add_flag_updates(variables_.destination_of(*unary->getSubExpr()).storage, nullptr);
  } else if (const auto* exit = dyn_cast<ReturnStmt>(&statement)) {
    add_store({return_slot}, exit->getRetValue(), exit->getReturnLoc());
    if (exit->getRetValue()) steps_.push_back({conditions_.set(return_flag, exit->getRetValue())});
  } else if (const auto* raise = dyn_cast<CXXThrowExpr>(&statement)) {
    add_store({}, raise->getSubExpr(), raise->getThrowLoc());
  }
}

bool Actions::is_followed(const Call& call) const {
  return call.function && !passes_value_on(call) && pass_.survey.action_of(call) == Action::nothing &&
         pass_.survey.matters(*call.function);
}

void Actions::add_call(const Call& call) {
  // Default arguments are not in the CFG.
  for (const Expr* argument : call.arguments) {
    const auto* defaulted = dyn_cast<CXXDefaultArgExpr>(argument);
    if (const auto inner = defaulted ? as_call(*defaulted->getExpr()->IgnoreParenImpCasts()) : std::nullopt)
      add_call(*inner);
  }
  if (passes_value_on(call)) return;
  if (is_followed(call)) {
    return add_own_call(call,
                        {.callees = {pass_.tables.callee(*call.function)},
                         .dispatch = is_virtual_call(call) ? Dispatch::virtual_call : Dispatch::direct});
  }
  const Survey::Handovers targets = pass_.survey.indirect_targets(call);
  if (Step indirect = pass_.indirect_call(targets); !indirect.callees.empty()) {
    // No other unit can hand this function another callee.
    const bool is_closed = !isExternallyVisible(function_.getLinkageInternal()) || function_.isInlined() ||
                           function_.isTemplateInstantiation();
    const bool is_algorithm = call.function && !call.object;
    if (targets.size() == 1 && !targets.front().is_result && is_closed && !is_algorithm)
      indirect.dispatch = Dispatch::direct;
    return add_own_call(call, std::move(indirect));
  }

  // What a library or a function without interest is given counts as output.
  const SourceLocation location = location_of(call, pass_.unit.ast.getSourceManager());
  Step use{.action = Action::use, .values = variables_.values_of(call.object)};
  for (const Expr* argument : call.arguments) llvm::append_range(use.values, variables_.values_of(argument));
  add(std::move(use), location);
  if (const Action action = pass_.survey.action_of(call); action != Action::nothing) {
    add({.action = action, .target = variables_.result_of(*call.expression)}, location, call.expression);
  } else if (const Truth success = exits_as_success(call); success != Truth::no) {
    add({.action = Action::end_program, .truth = success}, location);
  }
}

void Actions::add_own_call(const Call& call, Step step) {
  const SourceLocation location = location_of(call, pass_.unit.ast.getSourceManager());
  add({.action = Action::use, .values = variables_.values_of(call.object)}, location);
  step.action = Action::call;
  step.target = variables_.result_of(*call.expression);
  for (const auto& [index, argument] : llvm::enumerate(call.arguments)) {
    const bool is_declared = call.function && index < call.function->getNumParams();
    if (call.function && !is_declared) add_store({}, argument, location);
    step.arguments.push_back(
        {first_parameter_slot + static_cast<Slot>(index), variables_.values_of(argument),
         is_declared ? variables_.written_through(*argument, call.function->getParamDecl(index)->getType())
                     : no_slot});
    if (is_declared && may_be_a_switch(call, *argument, *call.function->getParamDecl(index))) {
      const Step value = conditions_.set(none, argument);
      // The latest call's result may be that of another argument.
      step.arguments.back().flag = value.copied_flag == result_flag ? none : value.copied_flag;
      step.arguments.back().truth = value.truth;
    }
  }
  add(std::move(step), location, call.expression);
}

void Actions::add_implicit_call(const FunctionDecl& function, const VarDecl& object) {
  add({.action = Action::use, .values = {variables_.slot_of(object)}}, object.getLocation());
  if (pass_.survey.matters(function))
    add({.action = Action::call, .callees = {pass_.tables.callee(function)}}, object.getLocation());
}

// A code that a branch or a caller chose may mean either.
Truth Actions::exits_as_success(const Call& call) const {
  if (call.name == "pthread_exit") return Truth::yes;
  if (!llvm::is_contained({"exit", "_exit", "_Exit", "quick_exit"}, call.name) || call.arguments.size() != 1)
    return Truth::no;
  const Expr* code = call.arguments.front()->IgnoreParenImpCasts();
  if (const auto constant = constant_value(*code, pass_.unit.ast))
    return constant == 0 ? Truth::yes : Truth::no;
  const auto* variable = dyn_cast<DeclRefExpr>(code);
  const bool is_chosen = (variable && isa<ParmVarDecl>(variable->getDecl())) ||
                         parents_.getParentIgnoreParens(call.expression) != function_.getBody();
  return is_chosen && !isa<ConditionalOperator>(code) ? Truth::unknown : Truth::yes;
}

void Actions::add_store(const Variables::Destination& destination, const Expr* value,
                        SourceLocation location) {
  Step step{.action = Action::assign, .target = destination.slot, .values = variables_.values_of(value)};
  if (destination.slot == no_slot) {
    if (!destination.storage || pass_.survey.may_be_read(*destination.storage)) step.action = Action::use;
  } else if (destination.is_part) {
    step.values.push_back(destination.slot);
  }
  add(std::move(step), location);
}

void Actions::add_flag_updates(const ValueDecl* variable, const Expr* value) {
  if (!variable) return;
  for (Step& step : conditions_.on_write(*variable, value)) steps_.push_back({std::move(step)});
}

void Actions::add(Step step, SourceLocation location, const Expr* call) {
  if (step.action == Action::use && step.values.empty()) return;
  step.at = pass_.tables.position(location);
  // A launch inside `assert` is judged as a release build would check it.
  const SourceManager& manager = pass_.unit.ast.getSourceManager();
  step.debug_only =
      pass_.debug.is_debug_only(step.is_launch() ? manager.getExpansionLoc(location) : location);
  const bool may_launch = step.is_launch() || step.action == Action::call;
  const Slot target = step.target;
  steps_.push_back({std::move(step), call});

  const char* position = pass_.debug.position(location);
  for (const DebugCheck& check : debug_checks_) {
    if (!contains(check.covers, position)) continue;
    std::vector<Slot> values;
    if (may_launch && check.reads_last_error) values.push_back(last_error_slot);
    if (target != no_slot &&
        (contains(check.text, position) || check.words.contains(variables_.name_of(target))))
      values.push_back(target);
    if (values.empty()) continue;
    add_debug_use(check, std::move(values));
    break;
  }
}

void Actions::add_debug_use(const DebugCheck& check, std::vector<Slot> values) {
  if (values.empty()) return;
  steps_.push_back({{.action = Action::debug_use,
                     .at = pass_.tables.position(check.location),
                     .values = std::move(values)}});
}

}  // namespace watchdog::lint
