#include "launches/survey.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>

#include "parse/execution_space.hpp"

namespace watchdog::lint {
namespace {

using namespace clang;

/// The member, function, global variable or local status that the expression names.
const Decl* storage_of(const Expr& expression) {
  if (const auto* member = dyn_cast<MemberExpr>(&expression))
    return member->getMemberDecl()->getCanonicalDecl();
  const ValueDecl* named = cast<DeclRefExpr>(expression).getDecl();
  return named->getParentFunctionOrMethod() && !is_status_type(named->getType()) ? nullptr
                                                                                 : named->getCanonicalDecl();
}

}  // namespace

Survey::Survey(const ParsedUnit& unit) : unit_(unit) {
  for (const FunctionDecl* function : unit.functions) {
    const bool runs =
        (unit.host_side && runs_on_host(*function)) || (unit.device_side && runs_on_device(*function));
    if (runs && function->getBody() && defined_.insert(function->getCanonicalDecl()).second)
      definitions_.push_back(function);
  }
  for (const FunctionDecl* function : definitions_) {
    const FunctionDecl* canonical = function->getCanonicalDecl();
    if (llvm::any_of(function->parameters(),
                     [](const ParmVarDecl* p) { return is_status_type(p->getType()); }))
      seeds_.push_back(canonical);
    if (const Type* type = pointee_signature(function->getReturnType(), unit.ast))
      indirect_callers_[type].push_back(canonical);
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(function))
      for (const CXXCtorInitializer* initializer : constructor->inits())
        look_at(initializer->getInit(), canonical);
    look_at(function->getBody(), canonical);
  }
  for (const Decl* decl : unit.declarations) look_at_initializers(*decl);
  link_indirect_calls();
  for (const auto& [callee, callers] : callers_)
    if (!is_defined_here(*callee) && matters(*callee)) llvm::append_range(seeds_, callers);
  for (const FunctionDecl* seed : seeds_) include(*seed);
}

void Survey::look_at(const Stmt* code, const FunctionDecl* function) {
  for_each_statement(code, [&](const Stmt& statement) {
    if (const std::optional<Call> call = as_call(statement)) {
      look_at_call(*call, function);
    } else if (const auto* assignment = dyn_cast<BinaryOperator>(&statement)) {
      if (assignment->getOpcode() == BO_Assign) accounted_for_.insert(assignment->getLHS()->IgnoreParens());
    } else if (const auto* declarations = dyn_cast<DeclStmt>(&statement); declarations && function) {
      for (const Decl* decl : declarations->decls()) {
        const auto* variable = dyn_cast<VarDecl>(decl);
        for (const FunctionDecl* destructor : variable ? destructors_of(variable->getType()) : Functions())
          callers_[destructor].push_back(function);
      }
    } else if (const auto* lambda = dyn_cast<LambdaExpr>(&statement)) {
      // To capture by reference is not yet to read.
      for (const Expr* capture : lambda->capture_inits())
        if (isa_and_nonnull<DeclRefExpr>(capture)) accounted_for_.insert(capture);
    } else if (isa<CXXThrowExpr>(statement) && function) {
      seeds_.push_back(function);
    } else if (isa<DeclRefExpr, MemberExpr>(statement) && !accounted_for_.erase(cast<Expr>(&statement))) {
      const Decl* storage = storage_of(cast<Expr>(statement));
      const auto* named = dyn_cast_or_null<FunctionDecl>(storage);
      if (named && !is_kernel(*named))
        addresses_[pointee_signature(named->getType(), unit_.ast)].push_back(
            {named, statement.getBeginLoc()});
      if (storage) read_storage_.insert(storage);
    }
  });
}

void Survey::look_at_call(const Call& call, const FunctionDecl* caller) {
  if (call.function && call.callee) accounted_for_.insert(call.callee->IgnoreParenImpCasts());
  const SourceLocation location = call.expression->getBeginLoc();
  const Action action = action_of(call);
  if (caller) {
    const bool ends_program = call.function && call.function->isNoReturn() && runs_on_host(*caller);
    if (action != Action::nothing || ends_program) seeds_.push_back(caller);
    if (action == Action::read || action == Action::peek) direct_readers_.push_back(caller);
    if (const Type* type = indirect_signature(call, unit_.ast)) indirect_callers_[type].push_back(caller);
  }
  if (action != Action::nothing || !call.function || passes_value_on(call)) return;

  const FunctionDecl* callee = call.function->getCanonicalDecl();
  if (caller) {
    callers_[callee].push_back(caller);
    for (const FunctionDecl* constructor : constructors_behind(call)) callers_[constructor].push_back(caller);
  }
  if (!caller) escapes_.push_back({callee, location});
  if (const Type* type = pointee_signature(callee->getReturnType(), unit_.ast)) {
    const Functions lambda =
        isa<CXXConversionDecl>(callee) && call.object ? callables(call.object) : Functions();
    for (const FunctionDecl* body : lambda) addresses_[type].push_back({body, location});
    if (lambda.empty()) addresses_[type].push_back({callee, location, true});
  }
  for (const Expr* argument : call.arguments) {
    if (is_defined_here(*callee)) {
      if (is_status_type(argument->IgnoreParenCasts()->getType())) seeds_.push_back(callee);
      continue;
    }
    for (const FunctionDecl* handed : callables(argument)) {
      accounted_for_.insert(without_address_of(argument));
      if (const Type* type = wrapped_signature(callee, unit_.ast)) {
        addresses_[type].push_back({handed, location});
      } else if (caller && calls_argument_in_place(call)) {
        callers_[handed].push_back(caller);
      } else {
        escapes_.push_back({handed, argument->getBeginLoc()});
      }
    }
  }
}

void Survey::look_at_initializers(const Decl& decl) {
  if (!unit_.sources.has_bodies(decl.getLocation())) return;
  if (const auto* record = dyn_cast<RecordDecl>(&decl)) {
    for (const Decl* member : record->decls()) look_at_initializers(*member);
  } else if (const auto* variable = dyn_cast<VarDecl>(&decl); variable && variable->hasInit()) {
    look_at(variable->getInit(), nullptr);
  }
}

// An address is taken to reach the unit's own calls and returns of that signature. If there are none, it is
// meant for code elsewhere.
void Survey::link_indirect_calls() {
  for (auto& [type, taken] : addresses_) {
    llvm::DenseSet<std::pair<const FunctionDecl*, int>> seen;
    std::erase_if(taken, [&](const Handover& address) {
      return !seen.insert({address.function, address.is_result}).second;
    });
    const Functions callers = indirect_callers_.lookup(type);
    if (callers.empty()) llvm::append_range(escapes_, taken);
    for (const Handover& address : taken) llvm::append_range(callers_[address.function], callers);
  }
}

Survey::Handovers Survey::indirect_targets(const Call& call) const {
  if (const Type* type = indirect_signature(call, unit_.ast)) return addresses_.lookup(type);
  Handovers targets;
  for (const FunctionDecl* constructor : constructors_behind(call)) targets.push_back({constructor, {}});
  if (!calls_argument_in_place(call)) return targets;
  for (const Expr* argument : call.arguments)
    for (const FunctionDecl* target : callables(argument))
      targets.push_back({target, argument->getBeginLoc()});
  return targets;
}

Survey::Handovers Survey::returned_by(const FunctionDecl& function) const {
  const Type* type = pointee_signature(function.getReturnType(), unit_.ast);
  return type ? addresses_.lookup(type) : Handovers();
}

Functions Survey::destructors_of(QualType type) const {
  Functions destructors;
  const CXXRecordDecl* record = type.getNonReferenceType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  record = record ? record->getDefinition() : nullptr;
  if (!record || record->isInvalidDecl() || record->hasTrivialDestructor() ||
      !unit_.sources.has_bodies(record->getLocation()))
    return destructors;
  if (const CXXDestructorDecl* own = record->getDestructor(); own && own->isUserProvided())
    destructors.push_back(own->getCanonicalDecl());
  for (const FieldDecl* member : record->fields())
    if (!member->getType()->isReferenceType() && !record->isUnion())
      llvm::append_range(destructors, destructors_of(member->getType()));
  for (const CXXBaseSpecifier& base : record->bases())
    llvm::append_range(destructors, destructors_of(base.getType()));
  return destructors;
}

bool Survey::is_defined_here(const FunctionDecl& function) const {
  return defined_.contains(function.getCanonicalDecl());
}

Action Survey::action_of(const Call& call) const {
  const bool has_body = call.function && is_defined_here(*call.function);
  if (has_body && !is_chevron_launch(call) && unit_.sources.is_own(call.function->getLocation()))
    return Action::nothing;
  const Action action = cuda_action(call, unit_.ast);
  return action == Action::cuda_call && has_body ? Action::nothing : action;
}

bool Survey::matters(const FunctionDecl& function) const {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  const bool in_sight = unit_.sources.has_bodies(function.getLocation());
  if (method && method->isVirtual() && in_sight) return true;
  if (is_defined_here(function)) return mattering_.contains(function.getCanonicalDecl());
  // In C, a function that is called without a prototype is implicit too.
  const bool is_generated = function.isImplicit() && unit_.ast.getLangOpts().CPlusPlus;
  if (function.isDefined() || is_generated || function.getBuiltinID() != 0) return false;
  return in_sight || (!function.isTemplateInstantiation() && !function.isInStdNamespace() &&
                      !(method && method->getParent()->isInStdNamespace()) && !runs_on_device(function));
}

bool Survey::needs_any_of(llvm::ArrayRef<const FunctionDecl*> functions) const {
  const auto hands_over_one = [&](const Handovers& handovers) {
    return llvm::any_of(handovers, [&](const Handover& each) {
      return runs_on_device(*each.function) && matters(*each.function);
    });
  };
  return hands_over_one(escapes_) || llvm::any_of(llvm::make_second_range(addresses_), hands_over_one) ||
         llvm::any_of(functions, [&](const FunctionDecl* function) { return matters(*function); });
}

void Survey::add_callers(llvm::DenseSet<const FunctionDecl*>& set, const FunctionDecl& function) const {
  Functions pending{function.getCanonicalDecl()};
  while (!pending.empty()) {
    const FunctionDecl* next = pending.pop_back_val();
    if (!set.insert(next).second) continue;
    if (const auto found = callers_.find(next); found != callers_.end())
      llvm::append_range(pending, found->second);
  }
}

void Survey::include(const FunctionDecl& function) { add_callers(mattering_, function); }

llvm::StringSet<> Survey::readers() const {
  llvm::DenseSet<const FunctionDecl*> functions;
  for (const FunctionDecl* reader : direct_readers_) add_callers(functions, *reader);
  llvm::StringSet<> names;
  for (const FunctionDecl* function : functions)
    if (function->getIdentifier()) names.insert(function->getName());
  return names;
}

bool Survey::may_be_read(const ValueDecl& storage) const {
  if (read_storage_.contains(storage.getCanonicalDecl())) return true;
  if (isa<VarDecl>(storage) && storage.getParentFunctionOrMethod()) return !is_status_type(storage.getType());
  // What a header declares, or what has external linkage, other units can read.
  return !unit_.ast.getSourceManager().isInMainFile(storage.getCanonicalDecl()->getLocation()) ||
         (isa<VarDecl>(storage) && storage.isExternallyVisible());
}

}  // namespace watchdog::lint
