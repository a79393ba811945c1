#include "launches/variables.hpp"

#include <clang/AST/ExprCXX.h>

namespace watchdog::lint {

using namespace clang;

Variables::Variables(const FunctionDecl& function) : function_(function) {
  // The parameters take the first slots, whether or not they are followed.
  for (const ParmVarDecl* parameter : function.parameters()) slot_of(*parameter);
  for_each_statement(function.getBody(), [&](const Stmt& statement) {
    if (const auto* lambda = dyn_cast<LambdaExpr>(&statement))
      for (const LambdaCapture& capture : lambda->captures())
        if (capture.capturesVariable()) captured_.insert(capture.getCapturedVar());
  });
}

Slot Variables::slot_of(const ValueDecl& variable) {
  const auto* binding = dyn_cast<BindingDecl>(&variable);
  const auto* local = dyn_cast_or_null<VarDecl>(binding ? binding->getDecomposedDecl() : &variable);
  if (!local || !local->hasLocalStorage() || captured_.contains(local)) return no_slot;
  if (local->getDeclContext() != &function_ && !llvm::is_contained(function_.parameters(), local))
    return no_slot;
  const Slot slot = variables_.try_emplace(local, first_parameter_slot + variables_.size()).first->second;
  if (local->getIdentifier()) names_[slot] = local->getName();
  return slot;
}

Slot Variables::result_of(const Expr& call) {
  return results_.try_emplace(&call, first_temporary_slot + results_.size()).first->second;
}

std::vector<Slot> Variables::values_of(const Expr* expression) {
  std::vector<Slot> slots;
  SmallVector<const Stmt*, 16> pending{expression};
  while (!pending.empty()) {
    const auto* value = dyn_cast_or_null<Expr>(pending.pop_back_val());
    if (!value || value->getType().isNull() || value->getType()->isVoidType() ||
        isa<LambdaExpr, UnaryExprOrTypeTraitExpr>(value))
      continue;
    const auto* binary = dyn_cast<BinaryOperator>(value);
    if (const auto* reference = dyn_cast<DeclRefExpr>(value)) {
      if (const Slot slot = slot_of(*reference->getDecl())) slots.push_back(slot);
    } else if (const auto result = results_.find(value); result != results_.end()) {
      slots.push_back(result->second);
    } else if (const std::optional<Call> call = as_call(*value)) {
      if (passes_value_on(*call) && !call->arguments.empty()) pending.push_back(call->arguments.front());
    } else if (binary && (binary->isAssignmentOp() || binary->isCommaOp())) {
      pending.push_back(binary->isCommaOp() ? binary->getRHS() : binary->getLHS());
    } else if (const auto* block = dyn_cast<StmtExpr>(value)) {
      pending.push_back(block->getSubStmt()->body_back());
    } else if (const auto* defaulted = dyn_cast<CXXDefaultArgExpr>(value)) {
      pending.push_back(defaulted->getExpr());
    } else {
      llvm::append_range(pending, value->children());
    }
  }
  return slots;
}

Variables::Destination Variables::destination_of(const Expr& expression) { return locate(expression, false); }

Variables::Destination Variables::locate(const Expr& expression, bool dereferenced) {
  const Expr* place = expression.IgnoreParenCasts();
  const auto part_of = [&](const Expr* whole, bool through_pointer, const ValueDecl* member) {
    Destination destination = locate(*whole, through_pointer);
    return Destination{destination.slot, true,
                       destination.slot == no_slot && member ? member : destination.storage};
  };
  if (const auto* unary = dyn_cast<UnaryOperator>(place)) {
    if (unary->getOpcode() == (dereferenced ? UO_AddrOf : UO_Deref))
      return locate(*unary->getSubExpr(), !dereferenced);
    return {};
  }
  const bool leaves_variable = dereferenced && !place->getType()->isArrayType();
  if (const auto* reference = dyn_cast<DeclRefExpr>(place)) {
    const ValueDecl* variable = reference->getDecl();
    const bool is_alias = leaves_variable || variable->getType()->isReferenceType();
    if (!is_alias) return {slot_of(*variable), isa<BindingDecl>(variable), variable};
    const Slot slot = isa<ParmVarDecl>(variable) ? slot_of(*variable) : no_slot;
    if (slot != no_slot && !llvm::is_contained(outputs_, slot)) outputs_.push_back(slot);
    return {slot};
  }
  if (leaves_variable) return {};
  if (const auto* member = dyn_cast<MemberExpr>(place)) {
    if (member->getMemberDecl()->getType()->isReferenceType()) return {};
    return part_of(member->getBase(), member->isArrow(), member->getMemberDecl());
  }
  if (const auto* element = dyn_cast<ArraySubscriptExpr>(place))
    return part_of(element->getBase(), true, nullptr);
  return {};
}

Slot Variables::written_through(const Expr& argument, QualType parameter) {
  const bool is_pointer = parameter->isPointerType();
  if (!is_pointer && !parameter->isLValueReferenceType()) return no_slot;
  const QualType pointee = parameter->getPointeeType();
  const bool can_hold_status = pointee->isIntegralOrEnumerationType() || pointee->isRecordType();
  return can_hold_status && !pointee.isConstQualified() ? locate(argument, is_pointer).slot : no_slot;
}

}  // namespace watchdog::lint
