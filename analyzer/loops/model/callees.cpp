#include "loops/model/callees.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <llvm/ADT/SmallPtrSet.h>

namespace watchdog::lint {
namespace {

using namespace clang;

const FunctionDecl* only_candidate(const CallExpr& call) {
  const auto* overloads = dyn_cast<OverloadExpr>(call.getCallee()->IgnoreParens());
  if (!overloads || overloads->getNumDecls() != 1 || overloads->hasExplicitTemplateArgs() ||
      isa<CXXOperatorCallExpr>(call))
    return nullptr;
  const FunctionDecl* function = (*overloads->decls_begin())->getUnderlyingDecl()->getAsFunction();
  const bool fits =
      function && function->getNumParams() == call.getNumArgs() &&
      llvm::none_of(function->parameters(), [](const Decl* each) { return each->isParameterPack(); });
  return fits ? function : nullptr;
}

bool has_call(const Stmt* code) {
  const auto* call = dyn_cast_or_null<CallExpr>(code);
  return (call && !isa<CXXOperatorCallExpr>(call)) || (code && llvm::any_of(code->children(), has_call));
}

/// The type of an expression, with a look into calls such as `next(x)` for a `T next(T)`.
QualType type_of(const Expr& expression) {
  const auto* call = dyn_cast<CallExpr>(expression.IgnoreParenImpCasts());
  const FunctionDecl* function = call ? only_candidate(*call) : nullptr;
  if (!function) return expression.IgnoreParenImpCasts()->getType();
  for (const auto& [parameter, argument] : llvm::zip(function->parameters(), call->arguments())) {
    if (ASTContext::hasSameUnqualifiedType(parameter->getType().getNonReferenceType(),
                                           function->getReturnType().getNonReferenceType()))
      return type_of(*argument);
  }
  return call->getType();
}

/// Whether a template's text calls the template again, but for other types. Instantiation puts an end to
/// that.
bool recurses_on_types(const CallExpr& call, const FunctionDecl& callee, const DeclContext& caller) {
  if (call.getDirectCallee() || !callee.Encloses(&caller)) return false;
  return llvm::any_of(llvm::zip(callee.parameters(), call.arguments()), [](const auto& pair) {
    const auto [parameter, argument] = pair;
    const QualType wanted = parameter->getType().getNonReferenceType();
    if (!wanted->isDependentType() || wanted->isPointerType()) return false;
    const Expr* given = argument->IgnoreParenImpCasts();
    if (isa<BinaryOperator, UnaryOperator, CXXOperatorCallExpr>(given)) return has_call(given);
    return !ASTContext::hasSameUnqualifiedType(type_of(*given), wanted);
  });
}

class Outliner {
 public:
  Outliner(const FunctionDecl& function, Outline& outline) : function_(function), outline_(outline) {}

  void visit(const Stmt* statement) {
    if (!statement) return;
    ++outline_.size;
    if (const auto* lambda = dyn_cast<LambdaExpr>(statement)) {
      outline_.callees.insert(lambda->getCallOperator());
      return;
    }
    if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, ConstantExpr>(statement)) return;
    if (isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(statement))
      outline_.loops.push_back(statement->getBeginLoc());
    if (const auto* label = dyn_cast<LabelStmt>(statement)) labels_.insert(label->getDecl());
    if (const auto* jump = dyn_cast<GotoStmt>(statement); jump && labels_.contains(jump->getLabel()))
      outline_.loops.push_back(jump->getGotoLoc());
    if (const auto* declaration = dyn_cast<DeclStmt>(statement); declaration && is_constexpr(*declaration))
      return;
    outline_.is_erratic |= isa<AsmStmt>(statement);
    if (const auto* expression = dyn_cast<Expr>(statement)) note(*expression);
    for (const Stmt* child : statement->children()) visit(child);
  }

 private:
  static bool is_constexpr(const DeclStmt& declaration) {
    const auto* variable = dyn_cast<VarDecl>(*declaration.decl_begin());
    return variable && variable->isConstexpr() && !variable->getType()->isRecordType();
  }

  void note(const Expr& expression) {
    outline_.is_erratic |= !expression.getType().isNull() && expression.getType().isVolatileQualified();
    note_write(operand_written(expression));
    if (const auto* unary = dyn_cast<UnaryOperator>(&expression); unary && unary->getOpcode() == UO_AddrOf)
      note_write(unary->getSubExpr());
    if (!isa<CallExpr, CXXConstructExpr>(expression) || isa<CUDAKernelCallExpr>(expression)) return;
    const FunctionDecl* callee = callee_of(expression);
    outline_.is_erratic |= !callee;
    const auto* call = dyn_cast<CallExpr>(&expression);
    if (callee && !(call && recurses_on_types(*call, *callee, function_))) outline_.callees.insert(callee);
    if (call) {
      for (const Expr* argument : call->arguments()) note_reference(argument);
    }
    if (const auto* member = dyn_cast<CXXMemberCallExpr>(&expression))
      note_reference(member->getImplicitObjectArgument());
  }

  void note_reference(const Expr* argument) {
    if (argument && argument->isLValue() && !argument->getType().isConstQualified()) note_write(argument);
  }

  void note_write(const Expr* operand) {
    const VarDecl* variable = operand ? variable_behind(*operand) : nullptr;
    if (variable && (variable->hasGlobalStorage() || variable->getDeclContext() != &function_))
      outline_.writes.insert(variable);
  }

  const FunctionDecl& function_;
  Outline& outline_;
  llvm::SmallPtrSet<const LabelDecl*, 4> labels_;
};

/// Library functions whose result changes although they take no pointer.
bool is_erratic_by_name(const FunctionDecl& function) {
  if (!function.getIdentifier()) return false;
  const StringRef name = function.getName();
  for (const StringRef part : {"atomic", "Atomic", "clock", "shfl", "sync", "ballot", "activemask", "rand",
                               "__ldc", "load", "wait", "now"}) {
    if (name.contains(part)) return true;
  }
  return false;
}

}  // namespace

const FunctionDecl* callee_of(const Expr& call) {
  const FunctionDecl* function = nullptr;
  if (const auto* construction = dyn_cast<CXXConstructExpr>(&call)) function = construction->getConstructor();
  if (const auto* plain = dyn_cast<CallExpr>(&call))
    function = plain->getDirectCallee() ? plain->getDirectCallee() : only_candidate(*plain);
  const FunctionDecl* definition = function ? function->getDefinition() : nullptr;
  return definition ? definition : function;
}

const VarDecl* variable_behind(const Expr& lvalue) {
  const Expr* inner = lvalue.IgnoreParenImpCasts();
  if (const auto* member = dyn_cast<MemberExpr>(inner))
    return member->isArrow() ? nullptr : variable_behind(*member->getBase());
  if (const auto* element = dyn_cast<ArraySubscriptExpr>(inner)) {
    const Expr* array = element->getBase()->IgnoreParenImpCasts();
    return array->getType()->isArrayType() ? variable_behind(*array) : nullptr;
  }
  const auto* reference = dyn_cast<DeclRefExpr>(inner);
  return reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
}

const Expr* operand_written(const Stmt& statement) {
  if (const auto* binary = dyn_cast<BinaryOperator>(&statement))
    return binary->isAssignmentOp() ? binary->getLHS() : nullptr;
  const auto* unary = dyn_cast<UnaryOperator>(&statement);
  return unary && unary->isIncrementDecrementOp() ? unary->getSubExpr() : nullptr;
}

const Outline& Callees::outline(const FunctionDecl& function) {
  std::unique_ptr<Outline>& outline = outlines_[&function];
  if (!outline) {
    outline = std::make_unique<Outline>();
    Outliner outliner(function, *outline);
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&function)) {
      for (const CXXCtorInitializer* initializer : constructor->inits())
        outliner.visit(initializer->getInit());
    }
    outliner.visit(function.getBody());
  }
  return *outline;
}

bool Callees::is_library(const FunctionDecl& function) const {
  return function.getBuiltinID() != 0 || !sources_.has_bodies(function.getLocation());
}

const llvm::SetVector<const FunctionDecl*>& Callees::reachable_from(const FunctionDecl& function) {
  auto& reached = reachable_[&function];
  if (!reached) {
    reached = std::make_unique<llvm::SetVector<const FunctionDecl*>>();
    reached->insert(&function);
    add_callees(*reached);
  }
  return *reached;
}

void Callees::add_callees(llvm::SetVector<const FunctionDecl*>& functions) {
  for (std::size_t next = 0; next < functions.size(); ++next) {
    if (!is_library(*functions[next])) functions.insert_range(outline(*functions[next]).callees);
  }
}

bool Callees::is_steady(const FunctionDecl& function) {
  return llvm::all_of(reachable_from(function), [&](const FunctionDecl* each) {
    if (is_library(*each)) return !is_erratic_by_name(*each);
    if (!each->getBody()) {
      const auto* method = dyn_cast<CXXMethodDecl>(each);
      const auto is_number = [](const ParmVarDecl* parameter) {
        return parameter->getType()->isArithmeticType();
      };
      return each->isTrivial() ||
             (method ? method->isConst()
                     : !each->param_empty() && llvm::all_of(each->parameters(), is_number));
    }
    return !outline(*each).is_erratic && outline(*each).writes.empty();
  });
}

}  // namespace watchdog::lint
