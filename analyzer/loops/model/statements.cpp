#include <llvm/Support/SaveAndRestore.h>

#include "loops/model/executor.hpp"
#include "parse/execution_space.hpp"

namespace watchdog::lint {

using namespace clang;

bool Executor::has_side_entry(const Stmt* statement) const {
  if (!frame_->open_switch && frame_->jumps.to_labels.empty()) return false;
  const auto search = [&frame = *frame_](this const auto& again, const Stmt* inner,
                                         bool cases_count) -> bool {
    if (!inner || isa<Expr>(inner)) return false;
    if (cases_count && isa<SwitchCase>(inner)) return true;
    if (const auto* label = dyn_cast<LabelStmt>(inner);
        label && frame.jumps.to_labels.contains(label->getDecl()))
      return true;
    return llvm::any_of(inner->children(), [&](const Stmt* child) {
      return again(child, cases_count && !isa<SwitchStmt>(inner));
    });
  };
  return search(statement, frame_->open_switch != nullptr);
}

void Executor::execute(const Stmt* statement) {
  if (!statement || model_.obstacle || (memory_.state.is_dead() && !has_side_entry(statement))) return;
  const unsigned scope = terms_.next_epoch();
  switch (statement->getStmtClass()) {
    case Stmt::CompoundStmtClass: {
      const auto* block = cast<CompoundStmt>(statement);
      execute_sequence({block->body_begin(), block->body_end()});
      return memory_.close_scope(scope);
    }
    case Stmt::DeclStmtClass:
      for (const Decl* declaration : cast<DeclStmt>(statement)->decls()) {
        if (const auto* variable = dyn_cast<VarDecl>(declaration)) declare(*variable);
      }
      return;
    case Stmt::IfStmtClass:
      return execute_if(*cast<IfStmt>(statement));
    case Stmt::SwitchStmtClass:
      return execute_switch(*cast<SwitchStmt>(statement));
    case Stmt::CaseStmtClass:
    case Stmt::DefaultStmtClass: {
      if (!frame_->open_switch) return give_up("it has a case label outside a switch");
      State matching = frame_->open_switch->entry;
      matching.path = terms_.all({matching.path, case_matches(*cast<SwitchCase>(statement))});
      join(std::move(matching));
      return execute(cast<SwitchCase>(statement)->getSubStmt());
    }
    case Stmt::ForStmtClass:
    case Stmt::WhileStmtClass:
    case Stmt::DoStmtClass:
    case Stmt::CXXForRangeStmtClass:
      execute_loop(*statement);
      return memory_.close_scope(scope);
    case Stmt::BreakStmtClass:
      return jump_to(frame_->jumps.broken);
    case Stmt::ContinueStmtClass:
      return jump_to(frame_->jumps.continued);
    case Stmt::ReturnStmtClass:
      return execute_return(*cast<ReturnStmt>(statement));
    case Stmt::GotoStmtClass:
      return execute_goto(*cast<GotoStmt>(statement));
    case Stmt::IndirectGotoStmtClass:
      return give_up("its function has a computed goto");
    case Stmt::LabelStmtClass: {
      const auto* label = cast<LabelStmt>(statement);
      if (auto waiting = frame_->jumps.to_labels.extract(label->getDecl())) join(std::move(waiting.mapped()));
      return execute(label->getSubStmt());
    }
    case Stmt::AttributedStmtClass:
      return execute(cast<AttributedStmt>(statement)->getSubStmt());
    case Stmt::GCCAsmStmtClass:
      return execute_asm(*cast<GCCAsmStmt>(statement));
    case Stmt::CXXTryStmtClass:
      return execute(cast<CXXTryStmt>(statement)->getTryBlock());
    default:
      if (const auto* expression = dyn_cast<Expr>(statement)) evaluate(expression);
  }
}

void Executor::execute_sequence(llvm::ArrayRef<const Stmt*> statements) {
  while (!statements.empty()) {
    const std::size_t in_loop = execute_goto_loop(statements);
    if (in_loop == 0) execute(statements.front());
    statements = statements.drop_front(std::max<std::size_t>(in_loop, 1));
  }
}

void Executor::execute_if(const IfStmt& statement) {
  execute(statement.getInit());
  execute(statement.getConditionVariableDeclStmt());
  const Term test = statement.isConsteval() ? terms_.constant(statement.isNegatedConsteval() ? 1 : 0)
                                            : condition(statement.getCond());
  if (loop_ && !test->is_constant() && !frame_->caller)
    loop_->branches.push_back({test, statement.getIfLoc()});
  State otherwise = branch(test);
  execute(statement.getThen());
  std::swap(memory_.state, otherwise);
  execute(statement.getElse());
  memory_.state = memory_.merge(std::move(otherwise), std::move(memory_.state));
}

Term Executor::case_matches(const SwitchCase& label) {
  const Switch& open = *frame_->open_switch;
  if (const auto* single = dyn_cast<CaseStmt>(&label)) {
    const Term low = rvalue(single->getLHS());
    if (!single->getRHS()) return terms_.equal(open.value, low);
    const Term high = rvalue(single->getRHS());
    return terms_.all({terms_.at_most(low, open.value), terms_.at_most(open.value, high)});
  }
  llvm::SmallVector<Term, 8> misses;
  for (const SwitchCase* other = open.statement.getSwitchCaseList(); other;
       other = other->getNextSwitchCase()) {
    if (isa<CaseStmt>(other)) misses.push_back(terms_.negation(case_matches(*other)));
  }
  return terms_.all(misses);
}

void Executor::execute_switch(const SwitchStmt& statement) {
  execute(statement.getInit());
  execute(statement.getConditionVariableDeclStmt());
  const Term value = rvalue(statement.getCond());
  const Switch open{statement, value, std::exchange(memory_.state, dead())};
  const llvm::SaveAndRestore in_switch(frame_->open_switch, &open);
  State outer_broken = std::exchange(frame_->jumps.broken, dead());
  const unsigned escapes = frame_->jumps.escapes;
  const Term continued = frame_->jumps.continued.path;
  execute(statement.getBody());
  join(std::exchange(frame_->jumps.broken, std::move(outer_broken)));

  State unmatched = open.entry;
  for (const SwitchCase* label = statement.getSwitchCaseList(); label; label = label->getNextSwitchCase())
    unmatched.path = isa<DefaultStmt>(label)
                         ? terms_.no
                         : terms_.all({unmatched.path, terms_.negation(case_matches(*label))});
  join(std::move(unmatched));
  const bool all_arrive = escapes == frame_->jumps.escapes && continued == frame_->jumps.continued.path;
  if (all_arrive && !memory_.state.is_dead() && !open.entry.is_dead()) path() = open.entry.path;
}

void Executor::execute_return(const ReturnStmt& statement) {
  Jumps& jumps = frame_->jumps;
  const Term result = statement.getRetValue()
                          ? initial_value(frame_->function.getReturnType(), statement.getRetValue())
                          : terms_.no;
  ++jumps.escapes;
  if (!frame_->caller || memory_.state.is_dead()) {
    memory_.state = dead();
    return;
  }
  const State& earlier = jumps.returned;
  jumps.result =
      earlier.is_dead() ? result : terms_.choice(terms_.beyond(earlier.path, path()), jumps.result, result);
  jump_to(jumps.returned);
}

void Executor::execute_goto(const GotoStmt& statement) {
  const bool backward = llvm::is_contained(callees_.outline(frame_->function).loops, statement.getGotoLoc());
  if (backward && !frame_->loop_labels.contains(statement.getLabel()))
    return give_up("a goto in its function jumps back into a block");
  ++frame_->jumps.escapes;
  jump_to(frame_->jumps.to_labels.try_emplace(statement.getLabel(), dead()).first->second);
}

void Executor::declare(const VarDecl& variable) {
  if (variable.hasGlobalStorage() || is_shared_variable(variable)) return;
  const QualType type = variable.getType();
  const Expr* initializer = variable.getInit();
  Term value = nullptr;
  if (initializer && variable.isConstexpr() && !initializer->isValueDependent() && !type->isReferenceType()) {
    if (const APValue* known = variable.evaluateValue()) value = constant(*known, type);
  }
  if (initializer && !value) value = initial_value(type, initializer);
  if (!value) value = terms_.fresh(variable.getName(), sort_of(type), from_unknown);

  const Term place = type->isReferenceType() ? memory_.dereference(value)
                                             : memory_.new_variable(variable.getName(), Memory::Sharing::own);
  frame_->places[&variable] = place;
  if (!type->isReferenceType()) memory_.set(place, value);
  // Destructors are not run here, so whatever one could reach is not trusted.
  if (value->has(from_local) && type.isDestructedType() != QualType::DK_none) {
    memory_.escape(value);
    memory_.spoil_escaped();
  }
  if (const auto* parts = dyn_cast<DecompositionDecl>(&variable)) {
    for (const BindingDecl* binding : parts->bindings()) {
      if (const VarDecl* holder = binding->getHoldingVar()) declare(*holder);
      if (binding->getBinding()) continue;
      // In a template, nothing says yet which part it names.
      const Sort sort = sort_of(ast_.DependentTy);
      frame_->places[binding] = place_of({terms_.select(value, terms_.field(binding->getName()), sort)});
    }
  }
}

}  // namespace watchdog::lint
