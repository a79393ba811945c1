#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <llvm/Support/SaveAndRestore.h>

#include "loops/model/executor.hpp"

namespace watchdog::lint {
namespace {

using namespace clang;

/// Sizes in nodes of the syntax tree.
constexpr unsigned light_helper_size = 40;
constexpr unsigned thorough_helper_size = 600;
constexpr unsigned max_inline_depth = 8;
/// Past this many expressions in one function, no more helpers are inlined.
constexpr unsigned inlining_steps = 400'000;

bool may_write_through(QualType parameter) {
  return (parameter->isPointerType() || parameter->isLValueReferenceType()) &&
         !parameter->getPointeeType().isConstQualified();
}

/// A library's member that is not const only so that it can return a mutable reference.
bool is_accessor(const FunctionDecl& method) {
  if (method.getOverloadedOperator() == OO_Call) return !method.param_empty();
  return isa<CXXConversionDecl>(method) ||
         llvm::is_contained({OO_Subscript, OO_Star, OO_Arrow}, method.getOverloadedOperator()) ||
         (method.getIdentifier() &&
          llvm::is_contained({"at", "data", "begin", "end", "size", "get", "front", "back"},
                             method.getName()));
}

}  // namespace

std::optional<Executor::Value> Executor::evaluate_as_builtin(const CXXOperatorCallExpr& call) {
  const Expr* first = call.getArg(0)->IgnoreImplicit();
  if (const FunctionDecl* callee = call.getDirectCallee()) {
    const auto* method = dyn_cast<CXXMethodDecl>(callee);
    if (method && method->isTrivial() && call.getOperator() == OO_Equal)
      return evaluate_binary(BO_Assign, call.getArg(0), call.getArg(1), call);
    // A library's iterator, whose operators are out of sight, steps like a number.
    const RecordDecl* record = first->getType()->getAsRecordDecl();
    const bool is_iterator =
        record && (record->getName().contains("iterator") || record->getName() == "device_ptr");
    if (!is_iterator || !callees_.is_library(*callee)) return std::nullopt;
    if (const Value object = first->isLValue() && !first->HasSideEffects(ast_) ? evaluate(first) : Value{};
        object.is_lvalue)
      memory_.set(object.term, memory_.load(object.term, sort_of(ast_.LongTy)));
  }
  const OverloadedOperatorKind op = call.getOperator();
  if (op == OO_Call || op == OO_Arrow || op == OO_ArrowStar || op == OO_Coawait) return std::nullopt;
  if (op == OO_Subscript) {
    const Operand base{evaluate(first), first->getType()};
    return evaluate_subscript(base, rvalue(call.getArg(1)));
  }
  const bool is_postfix = (op == OO_PlusPlus || op == OO_MinusMinus) && call.getNumArgs() == 2;
  if (call.getNumArgs() == 1 || is_postfix)
    return evaluate_unary(UnaryOperator::getOverloadedOpcode(op, is_postfix), first, call.getType());
  return evaluate_binary(BinaryOperator::getOverloadedOpcode(op), first, call.getArg(1), call);
}

Executor::Value Executor::evaluate_call(const CallExpr& expression) {
  const auto* overloaded = dyn_cast<CXXOperatorCallExpr>(&expression);
  if (const std::optional<Value> result = overloaded ? evaluate_as_builtin(*overloaded) : std::nullopt)
    return *result;

  Call call{expression, callee_of(expression)};
  const auto* method = dyn_cast_or_null<CXXMethodDecl>(call.callee);
  llvm::ArrayRef<const Expr*> arguments(expression.getArgs(), expression.getNumArgs());
  const Expr* function = expression.getCallee()->IgnoreParenImpCasts();
  const auto take_object = [&](const Expr* object, bool is_arrow) {
    call.object = is_arrow ? memory_.dereference(rvalue(object)) : place_of(evaluate(object));
  };
  if (const auto* member = dyn_cast<MemberExpr>(function); member && method) {
    take_object(member->getBase(), member->isArrow());
  } else if (const auto* dependent = dyn_cast<CXXDependentScopeMemberExpr>(function);
             dependent && !dependent->isImplicitAccess()) {
    take_object(dependent->getBase(), dependent->isArrow());
  } else if (const auto* unresolved = dyn_cast<UnresolvedMemberExpr>(function)) {
    if (unresolved->isImplicitAccess())
      call.object = memory_.dereference(frame_->self ? frame_->self : root_.self);
    else
      take_object(unresolved->getBase(), unresolved->isArrow());
  } else if (overloaded && method) {
    take_object(arguments.consume_front(), false);
  } else if (!call.callee && !isa<OverloadExpr, DependentScopeDeclRefExpr>(function)) {
    take_object(function, false);
  }
  for (const Expr* argument : arguments) {
    const Value value = evaluate(argument);
    call.arguments.push_back({value, argument->getType()});
  }
  if (isa<CUDAKernelCallExpr>(expression)) return {terms_.no};
  if (method && method->isVirtual() && !method->hasAttr<FinalAttr>() &&
      !method->getParent()->isEffectivelyFinal() && call.callee != &root_.function)
    return run_opaque(call);
  return perform(call);
}

Term Executor::evaluate_construction(const CXXConstructExpr& construction) {
  const CXXConstructorDecl* constructor = construction.getConstructor();
  const bool is_copy =
      constructor->isCopyOrMoveConstructor() && (constructor->isTrivial() || !constructor->hasBody());
  if (is_copy) return rvalue(construction.getArg(0));
  const Term blank =
      construction.requiresZeroInitialization() ? terms_.no : terms_.fresh("", {}, from_unknown);
  if (constructor->isTrivial() || construction.getType()->isArrayType()) return blank;
  Call call{construction, callee_of(construction), place_of({blank})};
  for (const Expr* argument : construction.arguments()) {
    const Value value = evaluate(argument);
    call.arguments.push_back({value, argument->getType()});
  }
  if (!should_inline(*call.callee)) {
    const Term object = std::exchange(call.object, nullptr);
    memory_.set(object, run_opaque(call).term);
    return memory_.load(object, {});
  }
  run_inline(call);
  return memory_.load(call.object, {});
}

bool Executor::is_on_stack(const FunctionDecl& callee) const {
  for (const Frame* frame = frame_; frame; frame = frame->caller) {
    if (&frame->function == &callee) return true;
  }
  return false;
}

bool Executor::should_inline(const FunctionDecl& callee) {
  if (!callee.getBody() || callee.isVariadic() || is_on_stack(callee)) return false;
  unsigned depth = 0;
  for (const Frame* frame = frame_; frame->caller; frame = frame->caller) ++depth;
  const Outline& outline = callees_.outline(callee);
  if (depth >= max_inline_depth || steps_ > inlining_steps || outline.size > thorough_helper_size)
    return false;
  if (inlining_ == Inlining::thorough || (outline.size <= light_helper_size && outline.loops.empty()))
    return true;
  model_.skipped_a_helper = true;
  return false;
}

Executor::Value Executor::perform(const Call& call) {
  if (!call.callee || memory_.state.is_dead()) return run_opaque(call);
  if (call.callee->isNoReturn()) {
    memory_.state = dead();
    return {terms_.no};
  }
  if (recursive_calls_ && call.callee == &root_.function) {
    RecursiveCall& recursion = recursive_calls_->emplace_back(call.expression.getExprLoc(), path());
    for (const Frame* frame = frame_; frame->caller; frame = frame->caller)
      recursion.location = frame->call_site;
    for (const auto [parameter, argument] : llvm::zip(call.callee->parameters(), call.arguments))
      recursion.arguments.push_back(initial_value(parameter->getType().getNonReferenceType(), argument));
    return run_opaque(call);
  }
  if (recursive_calls_ && callees_.reachable_from(*call.callee).contains(&root_.function)) {
    if (!is_on_stack(*call.callee) && steps_ < inlining_steps) return run_inline(call);
    give_up("its calls form more than one cycle");
  }
  const auto is_known = [](const Operand& argument) {
    return !argument.value.is_lvalue && argument.value.term->epoch == 0 && argument.value.term->origins == 0;
  };
  if (call.callee->isConstexpr() && llvm::all_of(call.arguments, is_known)) {
    if (const Term folded = fold(call.expression)) return {folded};
  }
  if (const std::optional<Value> result =
          callees_.is_library(*call.callee) ? run_intrinsic(call) : std::nullopt)
    return *result;
  return should_inline(*call.callee) ? run_inline(call) : run_opaque(call);
}

Executor::Value Executor::as_result(Term term, const Call& call) {
  const bool is_reference = call.callee && call.callee->getReturnType()->isReferenceType();
  return is_reference ? Value{memory_.dereference(term), true} : Value{term};
}

void Executor::bind_captures(const CXXRecordDecl& closure, Term object) {
  llvm::DenseMap<const ValueDecl*, FieldDecl*> fields;
  FieldDecl* self = nullptr;
  closure.getCaptureFields(fields, self);
  for (const FieldDecl* field : closure.fields()) {
    Term place = memory_.member(object, key_of(*field));
    const QualType type = field->getType();
    if (type->isReferenceType() || (field == self && type->isPointerType()))
      place = memory_.dereference(memory_.load(place, sort_of(type)));
    if (field == self) frame_->self = memory_.address_of(place);
    for (const auto& [variable, its_field] : fields) {
      if (its_field == field) frame_->places[variable] = place;
    }
  }
}

void Executor::initialize_members(const CXXConstructorDecl& constructor, Term object) {
  for (const CXXCtorInitializer* initializer : constructor.inits()) {
    if (const FieldDecl* field = initializer->getMember()) {
      memory_.set(memory_.member(object, key_of(*field)),
                  initial_value(field->getType(), initializer->getInit()));
      continue;
    }
    // The members of a base are kept with the class's own, which works for one base.
    const Term part = rvalue(initializer->getInit());
    const bool is_first =
        initializer == *constructor.init_begin() && !initializer->isIndirectMemberInitializer();
    if (!is_first) memory_.escape(part);
    memory_.set(object, is_first ? part : terms_.fresh("", {}, from_unknown));
  }
}

Executor::Value Executor::run_inline(const Call& call) {
  const unsigned scope = terms_.next_epoch();
  Frame frame{.function = *call.callee,
              .caller = frame_,
              .call_site = call.expression.getExprLoc(),
              .self = call.object ? memory_.address_of(call.object) : frame_->self,
              .jumps = {dead(), dead(), dead()}};
  for (const auto [parameter, argument] : llvm::zip(call.callee->parameters(), call.arguments)) {
    const Term value = initial_value(parameter->getType(), argument);
    frame.places[parameter] =
        parameter->getType()->isReferenceType() ? memory_.dereference(value) : place_of({value});
  }
  const Term path_before = path();
  const llvm::SaveAndRestore inside(frame_, &frame);
  if (isLambdaCallOperator(call.callee) && call.object)
    bind_captures(*cast<CXXMethodDecl>(call.callee)->getParent(), call.object);
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(call.callee))
    initialize_members(*constructor, call.object);
  execute(call.callee->getBody());

  const QualType type = call.callee->getReturnType();
  const Term result = frame.jumps.result ? frame.jumps.result : terms_.fresh("", sort_of(type), from_unknown);
  join(std::move(frame.jumps.returned));
  if (!type->isReferenceType()) memory_.close_scope(scope);
  // Every path comes back, unless it traps. What a trap rules out is kept only while it is simple.
  if (!memory_.state.is_dead()) {
    llvm::SmallVector<Term, 8> known{path_before};
    llvm::copy_if(conjuncts(path()), std::back_inserter(known), [&](Term part) {
      return part->op != Op::any || !callees_.outline(*call.callee).loops.empty();
    });
    path() = terms_.all(known);
  }
  return as_result(result, call);
}

void Executor::spoil_writes_of(const FunctionDecl& function) {
  for (const FunctionDecl* reached : callees_.reachable_from(function)) {
    if (callees_.is_library(*reached)) continue;
    for (const VarDecl* variable : callees_.outline(*reached).writes) {
      bool is_visible = variable->hasGlobalStorage() || outer_places_.contains(variable);
      for (const Frame* frame = frame_; frame; frame = frame->caller)
        is_visible |= frame->places.contains(variable);
      if (is_visible && !variable->getType().isConstQualified()) memory_.spoil(place_of_variable(*variable));
    }
  }
}

bool Executor::spoil_arguments(const Call& call) {
  bool spoiled = false;
  const bool is_library = callees_.is_library(*call.callee);
  const auto hand_over = [&](Term value, QualType type) {
    // A lambda writes only what its text shows.
    if (const CXXRecordDecl* closure = type->getAsCXXRecordDecl(); closure && closure->isLambda()) {
      spoil_writes_of(*closure->getLambdaCallOperator());
    } else if (value->has(from_local) && !is_library) {
      memory_.escape(value);
      memory_.spoil_escaped();
    }
  };
  for (const auto [index, argument] : llvm::enumerate(call.arguments)) {
    const QualType type =
        index < call.callee->getNumParams() ? call.callee->getParamDecl(index)->getType() : argument.type;
    if (argument.type->isRecordType()) hand_over(rvalue(argument), argument.type);
    if (!may_write_through(type)) continue;
    const CXXRecordDecl* closure = argument.type->getAsCXXRecordDecl();
    if (closure && closure->isLambda()) continue;
    if (type->isPointerType())
      memory_.spoil_target(initial_value(type, argument));
    else
      memory_.spoil(place_of(argument.value));
    if (!is_library && !call.callee->getBody()) memory_.escape(initial_value(type, argument));
    spoiled = true;
  }
  const auto* method = dyn_cast<CXXMethodDecl>(call.callee);
  if (!method || !call.object || method->isStatic()) return spoiled;
  if (!method->getParent()->isLambda()) hand_over(memory_.load(call.object, {}), ast_.VoidTy);
  if (method->isConst() || (is_library && is_accessor(*method))) return spoiled;
  memory_.spoil(call.object);
  return true;
}

Executor::Value Executor::run_opaque(const Call& call) {
  const Sort sort =
      sort_of(call.callee && call.callee->getReturnType()->isReferenceType() ? call.callee->getReturnType()
                                                                             : call.expression.getType());
  llvm::SmallVector<Term, 8> inputs;
  for (const Operand& argument : call.arguments) {
    const Term value = rvalue(argument);
    inputs.push_back(value);
    // A function can read what a pointer leads to.
    if (argument.type->isPointerType())
      inputs.push_back(memory_.load(terms_.place(memory_.dereference(value)->args[0]), {}));
  }
  if (call.object) inputs.push_back(memory_.load(call.object, {}));

  std::string name = call.callee ? call.callee->getNameAsString() : "";
  bool is_steady = false;
  unsigned origins = 0;
  if (call.callee) {
    const bool is_library = callees_.is_library(*call.callee);
    is_steady = !spoil_arguments(call) && callees_.is_steady(*call.callee);
    spoil_writes_of(*call.callee);
    unknown_calls_ += is_library ? 0 : 1;
    if (is_library && !callees_.is_steady(*call.callee) &&
        (call.object || StringRef(name).contains_insensitive("atomic") ||
         StringRef(name).starts_with("__ld")))
      origins = from_other_threads;
    // Instantiations of one template share a name.
    if (call.callee->isTemplateInstantiation())
      inputs.push_back(terms_.field("$" + std::to_string(call.callee->getID())));
  } else if (const Expr* function = cast<CallExpr>(call.expression).getCallee();
             function->isTypeDependent() || call.expression.isTypeDependent()) {
    // Until the template is instantiated, a call is taken to be a query.
    name = template_value(*function)->name;
    is_steady = !call.expression.containsErrors();
    origins = from_template;
    ++unknown_calls_;
    for (const Operand& argument : call.arguments) {
      if (const CXXRecordDecl* closure = argument.type->getAsCXXRecordDecl(); closure && closure->isLambda())
        spoil_writes_of(*closure->getLambdaCallOperator());
    }
  } else {
    for (const Operand& argument : call.arguments)
      memory_.escape(argument.value.is_lvalue && !argument.type.isConstQualified() ? argument.value.term
                                                                                   : rvalue(argument));
    memory_.spoil_escaped();
    ++unknown_calls_;
  }
  if (!is_steady) inputs.push_back(terms_.fresh("", {}, from_unknown | origins));
  return as_result(terms_.apply(name, inputs, sort, origins | (sort.precision > 0 ? from_float : 0U)), call);
}

}  // namespace watchdog::lint
