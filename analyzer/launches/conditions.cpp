#include "launches/conditions.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/ParentMap.h>

namespace watchdog::lint {
namespace {

using namespace clang;

/// Each flag that assignments set can triple the states to explore, so only a few are kept.
constexpr int max_variable_flags = 4;

Truth truth_of(bool value) { return value ? Truth::yes : Truth::no; }

/// A condition without `!`, `== 0`, `!= 0` and hints around it.
struct Core {
  const Expr* expression;
  bool negated = false;
};

Core core_of(const Expr& condition, const ASTContext& ast) {
  Core core{&condition};
  for (;;) {
    core.expression = core.expression->IgnoreParenCasts();
    const auto* unary = dyn_cast<UnaryOperator>(core.expression);
    const auto* binary = dyn_cast<BinaryOperator>(core.expression);
    const auto* call = dyn_cast<CallExpr>(core.expression);
    if (unary && unary->getOpcode() == UO_LNot) {
      core = {unary->getSubExpr(), !core.negated};
    } else if (call && call->getBuiltinCallee() == Builtin::BI__builtin_expect) {
      core.expression = call->getArg(0);
    } else if (binary && binary->isEqualityOp()) {
      const bool zero_on_right = constant_value(*binary->getRHS(), ast) == 0;
      if (!zero_on_right && constant_value(*binary->getLHS(), ast) != 0) return core;
      core = {zero_on_right ? binary->getLHS() : binary->getRHS(),
              core.negated != (binary->getOpcode() == BO_EQ)};
    } else {
      return core;
    }
  }
}

const ValueDecl* variable_of(const Expr* expression) {
  const auto* reference = dyn_cast<DeclRefExpr>(expression->IgnoreParenImpCasts());
  return reference ? reference->getDecl() : nullptr;
}

bool is_query(const Expr& expression) {
  const std::optional<Call> call = as_call(expression);
  return call && call->name.contains("Query");
}

/// `for (i = start; i OP bound; ...)`
struct CountedLoop {
  const Expr* start;
  const BinaryOperator* comparison;
};

std::optional<CountedLoop> as_counted(const ForStmt& loop) {
  const auto* comparison = dyn_cast_or_null<BinaryOperator>(loop.getCond());
  const ValueDecl* counter =
      comparison && comparison->isComparisonOp() ? variable_of(comparison->getLHS()) : nullptr;
  if (!counter) return std::nullopt;
  if (const auto* assignment = dyn_cast_or_null<BinaryOperator>(loop.getInit()))
    if (assignment->getOpcode() == BO_Assign && variable_of(assignment->getLHS()) == counter)
      return CountedLoop{assignment->getRHS(), comparison};
  const auto* declarations = dyn_cast_or_null<DeclStmt>(loop.getInit());
  if (!declarations || !llvm::is_contained(declarations->decls(), counter)) return std::nullopt;
  const auto* variable = dyn_cast<VarDecl>(counter);
  if (!variable || !variable->hasInit()) return std::nullopt;
  return CountedLoop{variable->getInit(), comparison};
}

}  // namespace

Truth opposite(Truth truth) { return truth == Truth::unknown ? truth : truth_of(truth == Truth::no); }

Truth failure_outcome(const Expr& condition, const ASTContext& ast) {
  const Core core = core_of(condition, ast);
  if (is_status_type(core.expression->getType()))
    return is_query(*core.expression) ? Truth::unknown : truth_of(!core.negated);
  const auto* comparison = dyn_cast<BinaryOperator>(core.expression);
  if (!comparison || !comparison->isEqualityOp()) return Truth::unknown;
  constexpr std::int64_t not_ready = 600;
  for (const Expr* side : {comparison->getLHS(), comparison->getRHS()}) {
    const auto code =
        is_status_type(side->IgnoreParenCasts()->getType()) ? constant_value(*side, ast) : std::nullopt;
    if (code && code != not_ready) return truth_of(core.negated != (comparison->getOpcode() == BO_EQ));
  }
  return Truth::unknown;
}

Conditions::Conditions(const FunctionDecl& function, const CFG& cfg, const ParentMap& parents,
                       std::function<bool(const Call&)> is_followed)
    : ast_(function.getASTContext()), is_followed_(std::move(is_followed)) {
  find_writes(function.getBody(), parents);
  std::map<llvm::FoldingSetNodeID, int> tests;
  int variable_flags = 0;
  const auto consider = [&](const std::optional<Term>& term) {
    const int flag = return_flag + 1 + static_cast<int>(flags_.size());
    if (!term || flag == KnownFlags::capacity) return;
    const bool is_set = term->is_variable && !isa<ParmVarDecl>(term->variables.front());
    if (++tests[term->id] != (is_set ? 1 : 2) || (is_set && ++variable_flags > max_variable_flags)) return;
    flags_[flag] = *term;
  };
  for (const CFGBlock* block : cfg) {
    if (const auto* loop = dyn_cast_or_null<ForStmt>(block->getTerminatorStmt())) {
      consider(first_term_of(*loop));
    } else if (const Expr* condition = block->getLastCondition()) {
      consider(term_of(*core_of(*condition, ast_).expression));
    }
    for (const CFGElement& element : *block)
      if (const auto statement = element.getAs<CFGStmt>())
        if (const auto* exit = dyn_cast<ReturnStmt>(statement->getStmt()); exit && exit->getRetValue())
          if (exit->getRetValue()->getType()->isBooleanType()) consider(term_of(*exit->getRetValue()));
  }
  for (const CFGBlock* block : cfg)
    if (const Expr* condition = block->getLastCondition())
      add_switch(*core_of(*condition, ast_).expression, function);
  // These may be passed on to a helper that tests them.
  for_each_statement(function.getBody(), [&](const Stmt& part) {
    if (const auto* name = dyn_cast<DeclRefExpr>(&part); name && name->getType()->isBooleanType())
      add_switch(*name, function);
  });
}

void Conditions::add_switch(const Expr& condition, const FunctionDecl& function) {
  const auto* parameter = dyn_cast_or_null<ParmVarDecl>(variable_of(&condition));
  const std::optional<Term> term =
      parameter && parameter->getDeclContext() == &function ? term_of(condition) : std::nullopt;
  if (!term) return;
  int flag = flag_of(term);
  if (flag == none) flag = return_flag + 1 + static_cast<int>(flags_.size());
  if (flag == KnownFlags::capacity || std::ranges::contains(switches_, flag, &Switch::flag)) return;
  flags_[flag] = *term;
  switches_.emplace_back(first_parameter_slot + parameter->getFunctionScopeIndex(), flag);
}

void Conditions::find_writes(const Stmt* body, const ParentMap& parents) {
  for_each_statement(body, [&](const Stmt& statement) {
    const auto* reference = dyn_cast<DeclRefExpr>(&statement);
    if (!reference || reference->getType().isConstQualified()) return;
    const Stmt* user = parents.getParentIgnoreParens(reference);
    const auto* cast = dyn_cast_or_null<ImplicitCastExpr>(user);
    const auto* unary = dyn_cast_or_null<UnaryOperator>(user);
    const auto* binary = dyn_cast_or_null<BinaryOperator>(user);
    if (cast && (cast->getCastKind() == CK_LValueToRValue || cast->getType().isConstQualified())) return;
    const bool is_assigned =
        (unary && unary->isIncrementDecrementOp()) || (binary && binary->isAssignmentOp());
    // An operator in a template has no conversions on its operands yet.
    if (binary && !is_assigned) return;
    (is_assigned ? written_ : aliased_).insert(reference->getDecl());
  });
}

std::optional<Conditions::Term> Conditions::term_of(const Expr& expression) const {
  const Expr* bare = expression.IgnoreParenImpCasts();
  Term term;
  bool stable = true;
  for_each_statement(bare, [&](const Stmt& part) {
    const auto* reference = dyn_cast<DeclRefExpr>(&part);
    const auto* variable = reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
    const auto* unary = dyn_cast<UnaryOperator>(&part);
    if (variable) {
      const QualType type = variable->getType();
      stable &= (variable->hasLocalStorage() || type.isConstQualified()) && !type->isReferenceType() &&
                !aliased_.contains(variable);
      term.variables.push_back(variable);
    } else {
      stable &= reference ||
                isa<BinaryOperator, CastExpr, ParenExpr, IntegerLiteral, FloatingLiteral>(part) ||
                isa<CXXNullPtrLiteralExpr, GNUNullExpr>(part) || (unary && unary->isArithmeticOp());
    }
  });
  if (!stable || bare->HasSideEffects(ast_, false)) return std::nullopt;
  term.is_variable = isa<DeclRefExpr>(bare) && !term.variables.empty();
  bare->Profile(term.id, ast_, true);
  return term;
}

std::optional<Conditions::Term> Conditions::first_term_of(const ForStmt& loop) const {
  const std::optional<CountedLoop> counted = as_counted(loop);
  const auto start = counted ? value_of(*counted->start) : std::nullopt;
  std::optional<Term> term = start ? term_of(*counted->comparison->getRHS()) : std::nullopt;
  if (!term) return std::nullopt;
  term->is_variable = false;
  term->id.AddInteger(*start);
  term->id.AddInteger(counted->comparison->getOpcode());
  return term;
}

std::optional<std::int64_t> Conditions::value_of(const Expr& expression) const {
  const auto* variable = dyn_cast_or_null<VarDecl>(variable_of(&expression));
  const bool never_changes = variable && variable->isLocalVarDecl() && variable->hasInit() &&
                             !variable->getType()->isReferenceType() && !written_.contains(variable) &&
                             !aliased_.contains(variable);
  return constant_value(never_changes ? *variable->getInit() : expression, ast_);
}

int Conditions::flag_of(const std::optional<Term>& term) const {
  const auto found =
      llvm::find_if(flags_, [&](const auto& flag) { return term && flag.second.id == term->id; });
  return found == flags_.end() ? none : found->first;
}

Conditions::Test Conditions::test_of(const Expr& condition) const {
  const Core core = core_of(condition, ast_);
  if (const std::optional<Call> call = as_call(*core.expression))
    return {is_followed_(*call) ? result_flag : none, core.negated};
  return {flag_of(term_of(*core.expression)), core.negated};
}

Conditions::Test Conditions::first_test_of(const ForStmt& loop) const {
  const std::optional<CountedLoop> counted = as_counted(loop);
  if (!counted) return {};
  const auto start = value_of(*counted->start);
  const auto bound = value_of(*counted->comparison->getRHS());
  const BinaryOperatorKind op = counted->comparison->getOpcode();
  if (start && bound && *start < *bound && (op == BO_LT || op == BO_LE || op == BO_NE))
    return {.constant = Truth::yes};
  return {flag_of(first_term_of(loop))};
}

Step Conditions::set(int flag, const Expr* value) const {
  Step step{.action = Action::set_flag, .flag = flag};
  if (!value) return step;
  if (const auto constant = constant_value(*value, ast_)) {
    step.truth = truth_of(*constant != 0);
  } else if (const Test test = test_of(*value); !test.negated) {
    step.copied_flag = test.flag;
  }
  return step;
}

std::vector<Step> Conditions::on_write(const ValueDecl& variable, const Expr* value) const {
  std::vector<Step> steps;
  for (const auto& [flag, term] : flags_)
    if (llvm::is_contained(term.variables, &variable))
      steps.push_back(set(flag, term.is_variable ? value : nullptr));
  return steps;
}

}  // namespace watchdog::lint
