#include <clang/AST/DeclTemplate.h>

#include "loops/model/executor.hpp"
#include "parse/execution_space.hpp"

namespace watchdog::lint {
namespace {

using namespace clang;

/// Expressions that one function may take, helpers and reruns included. Real kernels stay far below.
constexpr unsigned max_steps = 5'000'000;
constexpr unsigned max_tracked_elements = 32;

}  // namespace

Sort Executor::sort_of(QualType type) const {
  if (type.isNull()) return {};
  if (type->isPointerType() || type->isReferenceType() || type->isNullPtrType())
    return {{0, power(62)}, true};
  if (type->isBooleanType()) return {{0, 1}};
  if (type->isDependentType() || type->isUndeducedType())
    return type->isArrayType() ? Sort{} : Sort{.range = Range::of_type(32, true), .is_guess = true};
  if (type->isRealFloatingType())
    return {.precision = llvm::APFloat::semanticsPrecision(ast_.getFloatTypeSemantics(type))};
  if (!type->isIntegralOrEnumerationType() || ast_.getIntWidth(type) > 64) return {};
  return {Range::of_type(ast_.getIntWidth(type), type->isSignedIntegerOrEnumerationType())};
}

Term Executor::constant(const APValue& value, QualType type) {
  if (value.isInt() && value.getInt().getBitWidth() <= 64)
    return terms_.constant(value.getInt().isSigned() ? Int{value.getInt().getSExtValue()}
                                                     : Int{value.getInt().getZExtValue()});
  if (value.isFloat()) {
    llvm::APFloat number = value.getFloat();
    bool rounded = false;
    number.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &rounded);
    return terms_.real(number.convertToDouble());
  }
  Term whole = terms_.apply("$constant", terms_.input("", {}, from_parameter));
  if (const ArrayType* array = value.isArray() ? ast_.getAsArrayType(type) : nullptr) {
    if (const Sort element = sort_of(array->getElementType());
        element.is_integer() && !value.hasArrayFiller() && value.getArraySize() <= max_tracked_elements)
      whole = terms_.empty_table(element.range);
    for (unsigned index = 0; index < std::min(value.getArrayInitializedElts(), max_tracked_elements);
         ++index) {
      if (const Term element = constant(value.getArrayInitializedElt(index), array->getElementType()))
        whole = terms_.store(whole, terms_.constant(index), element);
    }
    return whole;
  }
  if (!value.isStruct()) return nullptr;
  for (const FieldDecl* field : type->getAsRecordDecl()->fields()) {
    if (const Term part = constant(value.getStructField(field->getFieldIndex()), field->getType()))
      whole = terms_.store(whole, key_of(*field), part);
  }
  return whole;
}

Term Executor::fold(const Expr& expression) {
  Expr::EvalResult result;
  if (expression.isValueDependent() || !expression.getType()->isScalarType() ||
      !expression.EvaluateAsRValue(result, ast_) || result.HasSideEffects)
    return nullptr;
  return constant(result.Val, expression.getType());
}

Term Executor::template_value(const Expr& expression) {
  std::string name;
  llvm::raw_string_ostream text(name);
  expression.printPretty(text, nullptr, ast_.getPrintingPolicy());
  Term& value = named_inputs_[name];
  // Sizes are small, and a guess of 64 bits would make every int counter look too narrow.
  const Sort sort =
      isa<UnaryExprOrTypeTraitExpr>(expression) ? Sort{{1, power(20)}} : sort_of(expression.getType());
  if (!value) value = terms_.input(name, sort, from_template);
  return value;
}

Term Executor::unknown(const Expr& expression) {
  if (!expression.containsErrors()) {
    if (const Term folded = fold(expression)) return folded;
  }
  const bool is_error = isa<RecoveryExpr>(expression);
  errors_ += is_error ? 1 : 0;
  for (const Stmt* child : expression.children()) {
    const auto* operand = dyn_cast_or_null<Expr>(child);
    const Value value = operand ? evaluate(operand) : Value{};
    if (value.is_lvalue && !operand->getType().isConstQualified() && !is_error) memory_.spoil(value.term);
  }
  return terms_.fresh("", sort_of(expression.getType()), is_error ? from_error : from_unknown);
}

Term Executor::rvalue(const Operand& operand) {
  const Term place = operand.value.term;
  if (!operand.value.is_lvalue) return place;
  const Sort sort = sort_of(operand.type);
  if (operand.type.isVolatileQualified() && !Memory::is_local(place)) {
    // The address stays in the term, to tell a wait on one flag from a scan.
    return terms_.apply("$volatile", {memory_.load(place, sort), terms_.fresh("", {}, from_other_threads)},
                        sort);
  }
  const Term value = memory_.load(place, sort);
  if (loop_ && place->args.size() == 2 && place->args[0]->is_pointer && !loop_->varies(value))
    loop_->elements_read.push_back(value);
  return value;
}

Executor::Value Executor::evaluate_to_read(const Expr* expression) {
  const auto* choice = dyn_cast<AbstractConditionalOperator>(expression->IgnoreParens());
  return choice && choice->isLValue() ? evaluate_choice(*choice, /*is_only_read=*/true)
                                      : evaluate(expression);
}

Term Executor::condition(const Expr* expression) {
  return terms_.truth(convert(rvalue(expression), expression->getType(), ast_.BoolTy));
}

Term Executor::place_of(Value value) {
  if (value.is_lvalue) return value.term;
  const Term temporary = memory_.new_variable("", Memory::Sharing::own);
  memory_.set(temporary, value.term);
  return temporary;
}

Term Executor::initial_value(QualType type, const Operand& operand) {
  if (type->isReferenceType()) return memory_.address_of(place_of(operand.value));
  if (operand.type->isArrayType() && type->isPointerType())
    return memory_.member(place_of(operand.value), terms_.no);
  // In a template, Clang may not have written the conversion out.
  return convert(rvalue(operand), operand.type, type);
}

Term Executor::initial_value(QualType type, const Expr* expression) {
  const Value value = evaluate(expression);
  return initial_value(type,
                       {value, expression->getType().isNull() ? ast_.DependentTy : expression->getType()});
}

Term Executor::place_of_variable(const VarDecl& variable) {
  if (const Term local = frame_->places.lookup(&variable)) return local;
  // A constant can be used in a lambda without being captured.
  for (const Frame* frame = frame_->caller; frame && variable.isLocalVarDecl(); frame = frame->caller) {
    if (const Term outer = frame->places.lookup(&variable)) return outer;
  }
  Term& place = outer_places_[variable.getCanonicalDecl()];
  if (!place) {
    const bool shared = variable.hasGlobalStorage() || is_shared_variable(variable);
    place = memory_.new_variable(
        variable.getName(), shared ? Memory::Sharing::shared : Memory::Sharing::borrowed, from_parameter);
  }
  return place;
}

Executor::Value Executor::evaluate_name(const DeclRefExpr& name) {
  const ValueDecl* declaration = name.getDecl();
  if (const Term local = frame_->places.lookup(declaration)) return {local, true};
  if (const auto* binding = dyn_cast<BindingDecl>(declaration); binding && binding->getBinding())
    return evaluate(binding->getBinding());
  if (isa<FunctionDecl>(declaration)) return {terms_.apply(declaration->getNameAsString(), {})};
  const auto* variable = dyn_cast<VarDecl>(declaration);
  if (variable && variable->isFileVarDecl() &&
      variable->getDeclContext()->getRedeclContext()->isTranslationUnit()) {
    if (const Term builtin = launch_variable(variable->getName())) return {builtin};
  }
  const bool is_fixed = !variable || variable->getType().isConstQualified();
  if (is_fixed && name.isValueDependent() && !isa<ParmVarDecl>(declaration)) return {template_value(name)};
  if (const Term folded = is_fixed ? fold(name) : nullptr) return {folded};
  if (!variable) return {unknown(name)};
  if (const APValue* known = variable->isConstexpr() ? variable->getEvaluatedValue() : nullptr) {
    Term& value = outer_places_[variable->getCanonicalDecl()];
    if (!value) value = constant(*known, variable->getType());
    if (value) return {value, value->op == Op::place};
  }
  return {place_of_variable(*variable), true};
}

Term Executor::key_of(const FieldDecl& field) {
  const Term key = terms_.field(field.getName().empty() ? "#" + std::to_string(field.getFieldIndex())
                                                        : field.getName().str());
  // A key that is no field may overlap any other.
  return field.getParent()->isUnion() ? terms_.apply("$overlay", key) : key;
}

Executor::Value Executor::evaluate_member(const Expr* base, bool is_arrow, StringRef name,
                                          const FieldDecl* field) {
  Value object = {frame_->self ? frame_->self : root_.self};
  if (base) object = is_arrow ? Value{rvalue(base)} : evaluate(base);
  if (is_arrow || !base) object = {memory_.dereference(object.term), true};
  const Term key = field ? key_of(*field) : terms_.field(name);
  const Sort sort = sort_of(field ? field->getType() : ast_.DependentTy);
  const Value member = object.is_lvalue ? Value{memory_.member(object.term, key), true}
                                        : Value{terms_.select(object.term, key, sort)};
  if (!field || !field->getType()->isReferenceType()) return member;
  return {memory_.dereference(rvalue({member, field->getType()})), true};
}

Executor::Value Executor::evaluate_subscript(const Operand& base, Term index) {
  if (base.type->isArrayType()) return {memory_.member(place_of(base.value), index), true};
  return {memory_.dereference(terms_.add(rvalue(base), index)), true};
}

Executor::Value Executor::evaluate_choice(const AbstractConditionalOperator& choice, bool is_only_read) {
  const Term test = condition(choice.getCond());
  if (test->is_constant()) return evaluate(test->is(1) ? choice.getTrueExpr() : choice.getFalseExpr());
  // A choice between values says more than one between addresses.
  const bool by_address = choice.isLValue() && !choice.getType().isConstQualified() && !is_only_read;
  const auto arm = [&](const Expr* expression) {
    const Value value = by_address ? evaluate(expression) : evaluate_to_read(expression);
    return by_address ? memory_.address_of(place_of(value)) : rvalue({value, expression->getType()});
  };
  State otherwise = branch(test);
  const Term then = arm(choice.getTrueExpr());
  std::swap(memory_.state, otherwise);
  const Term chosen = terms_.choice(test, then, arm(choice.getFalseExpr()));
  memory_.state = memory_.merge(std::move(otherwise), std::move(memory_.state));
  return {by_address ? memory_.dereference(chosen) : chosen, by_address};
}

Term Executor::evaluate_list(const InitListExpr& list) {
  const QualType type = list.getType();
  const RecordDecl* record = type->getAsRecordDecl();
  if (list.getNumInits() == 1 && (list.isTransparent() || (!record && !type->isArrayType())))
    return rvalue(list.getInit(0));
  if (list.getNumInits() == 0 && type->isRealFloatingType()) return terms_.real(0);
  const auto* derived = dyn_cast_or_null<CXXRecordDecl>(record);
  const unsigned bases = derived ? derived->getNumBases() : 0;
  const bool is_tracked = list.getNumInits() <= max_tracked_elements && bases <= 1 && !type->isUnionType() &&
                          !type->isVoidType() &&
                          (!list.hasArrayFiller() || isa<ImplicitValueInitExpr>(list.getArrayFiller()));
  std::vector<const FieldDecl*> fields;
  if (record)
    llvm::copy_if(record->fields(), std::back_inserter(fields),
                  [](const FieldDecl* field) { return !field->isUnnamedBitField(); });

  const ArrayType* array =
      list.hasArrayFiller() || list.getNumInits() == 0 ? nullptr : ast_.getAsConstantArrayType(type);
  const Sort element = array ? sort_of(array->getElementType()) : Sort{};
  Term whole = element.is_integer() ? terms_.empty_table(element.range) : terms_.no;
  for (const auto [index, part] : llvm::enumerate(list.inits())) {
    const FieldDecl* field =
        index >= bases && index - bases < fields.size() ? fields[index - bases] : nullptr;
    const Term value = field ? initial_value(field->getType(), part) : rvalue(part);
    if (!is_tracked)
      memory_.escape(value);
    else
      whole =
          index < bases ? value : terms_.store(whole, field ? key_of(*field) : terms_.constant(index), value);
  }
  return is_tracked || list.getNumInits() == 0 ? whole : terms_.fresh("", {}, from_unknown);
}

Term Executor::evaluate_lambda(const LambdaExpr& lambda) {
  Term closure = terms_.no;
  for (const auto [field, initializer] :
       llvm::zip(lambda.getLambdaClass()->fields(), lambda.capture_inits())) {
    if (initializer)
      closure = terms_.store(closure, key_of(*field), initial_value(field->getType(), initializer));
  }
  return closure;
}

Executor::Value Executor::evaluate(const Expr* expression) {
  if (++steps_ > max_steps) give_up("its function is too large to follow");
  if (model_.obstacle) return {terms_.no};
  expression = expression->IgnoreParens();
  if (const auto* cast = dyn_cast<CastExpr>(expression)) return evaluate_cast(*cast);
  if (const auto* name = dyn_cast<DeclRefExpr>(expression)) return evaluate_name(*name);
  if (const auto* binary = dyn_cast<BinaryOperator>(expression))
    return evaluate_binary(binary->getOpcode(), binary->getLHS(), binary->getRHS(), *binary);
  if (const auto* call = dyn_cast<CallExpr>(expression)) return evaluate_call(*call);
  if (const auto* construction = dyn_cast<CXXConstructExpr>(expression))
    return {evaluate_construction(*construction)};
  if (const auto* choice = dyn_cast<AbstractConditionalOperator>(expression))
    return evaluate_choice(*choice, /*is_only_read=*/false);

  switch (expression->getStmtClass()) {
    case Stmt::IntegerLiteralClass:
      return {terms_.constant(cast<IntegerLiteral>(expression)->getValue().getLimitedValue())};
    case Stmt::UnaryOperatorClass: {
      const auto* unary = cast<UnaryOperator>(expression);
      return evaluate_unary(unary->getOpcode(), unary->getSubExpr(), unary->getType());
    }
    case Stmt::ArraySubscriptExprClass: {
      const auto* subscript = cast<ArraySubscriptExpr>(expression);
      const Expr* base = subscript->isTypeDependent() ? subscript->getLHS() : subscript->getBase();
      const Operand array{evaluate(base), base->getType()};
      return evaluate_subscript(
          array, rvalue(base == subscript->getLHS() ? subscript->getRHS() : subscript->getLHS()));
    }
    case Stmt::MemberExprClass: {
      const auto* member = cast<MemberExpr>(expression);
      if (const auto* field = dyn_cast<FieldDecl>(member->getMemberDecl()))
        return evaluate_member(member->getBase(), member->isArrow(), "", field);
      if (const Term folded = fold(*member)) return {folded};
      const auto* variable = dyn_cast<VarDecl>(member->getMemberDecl());
      return variable ? Value{place_of_variable(*variable), true} : Value{template_value(*member)};
    }
    case Stmt::CXXDependentScopeMemberExprClass: {
      const auto* member = cast<CXXDependentScopeMemberExpr>(expression);
      return evaluate_member(member->isImplicitAccess() ? nullptr : member->getBase(), member->isArrow(),
                             member->getMember().getAsString(), nullptr);
    }
    case Stmt::PseudoObjectExprClass: {
      // threadIdx.x in Clang's dialect.
      const auto* property =
          dyn_cast<MSPropertyRefExpr>(cast<PseudoObjectExpr>(expression)->getSyntacticForm());
      return property ? evaluate_member(property->getBaseExpr(), false,
                                        property->getPropertyDecl()->getName(), nullptr)
                      : Value{unknown(*expression)};
    }
    case Stmt::OpaqueValueExprClass: {
      const Expr* source = cast<OpaqueValueExpr>(expression)->getSourceExpr();
      return source && !source->HasSideEffects(ast_) ? evaluate(source) : Value{unknown(*expression)};
    }
    case Stmt::CXXThisExprClass:
      return {frame_->self ? frame_->self : root_.self};
    case Stmt::InitListExprClass:
      return expression->isGLValue() && cast<InitListExpr>(expression)->getNumInits() == 1
                 ? evaluate(cast<InitListExpr>(expression)->getInit(0))
                 : Value{evaluate_list(*cast<InitListExpr>(expression))};
    case Stmt::LambdaExprClass:
      return {evaluate_lambda(*cast<LambdaExpr>(expression))};
    case Stmt::CXXStdInitializerListExprClass: {
      const Expr* array = cast<CXXStdInitializerListExpr>(expression)->getSubExpr();
      const Term begin = memory_.member(place_of(evaluate(array)), terms_.no);
      const Term size = terms_.constant(ast_.getAsConstantArrayType(array->getType())->getZExtSize());
      Term list = terms_.no;
      for (const FieldDecl* field : expression->getType()->getAsRecordDecl()->fields()) {
        const Term end = field->getType()->isPointerType() ? terms_.add(begin, size) : size;
        list = terms_.store(list, key_of(*field), field->getFieldIndex() == 0 ? begin : end);
      }
      return {list};
    }
    case Stmt::StmtExprClass: {
      const CompoundStmt* block = cast<StmtExpr>(expression)->getSubStmt();
      const auto* last = dyn_cast_or_null<Expr>(block->body_empty() ? nullptr : block->body_back());
      execute_sequence(
          llvm::ArrayRef<const Stmt*>(block->body_begin(), block->body_end()).drop_back(last ? 1 : 0));
      return {last ? rvalue(last) : terms_.no};
    }
    case Stmt::CXXThrowExprClass:
      memory_.state = dead();
      return {terms_.no};
    case Stmt::ImplicitValueInitExprClass:
    case Stmt::CXXScalarValueInitExprClass:
    case Stmt::CXXNullPtrLiteralExprClass:
    case Stmt::GNUNullExprClass:
      return {expression->getType()->isRealFloatingType() ? terms_.real(0) : terms_.no};
    case Stmt::CXXDefaultArgExprClass:
      return evaluate(cast<CXXDefaultArgExpr>(expression)->getExpr());
    case Stmt::CXXDefaultInitExprClass:
      return evaluate(cast<CXXDefaultInitExpr>(expression)->getExpr());
    case Stmt::CXXRewrittenBinaryOperatorClass:
      return evaluate(cast<CXXRewrittenBinaryOperator>(expression)->getSemanticForm());
    case Stmt::ParenListExprClass:
    case Stmt::CXXUnresolvedConstructExprClass:
      if (std::distance(expression->child_begin(), expression->child_end()) != 1)
        return {terms_.fresh("", sort_of(ast_.DependentTy), from_template)};
      return {rvalue(cast<Expr>(*expression->child_begin()))};
    case Stmt::ConstantExprClass:
      if (const Term folded = fold(*expression)) return {folded};
      [[fallthrough]];
    case Stmt::ExprWithCleanupsClass:
    case Stmt::MaterializeTemporaryExprClass:
    case Stmt::CXXBindTemporaryExprClass:
    case Stmt::SubstNonTypeTemplateParmExprClass:
    case Stmt::CompoundLiteralExprClass:
      return evaluate(cast<Expr>(*expression->child_begin()));
    case Stmt::DependentScopeDeclRefExprClass:
    case Stmt::UnresolvedLookupExprClass:
    case Stmt::UnaryExprOrTypeTraitExprClass:
    case Stmt::SizeOfPackExprClass: {
      const Term folded = fold(*expression);
      return {folded ? folded : template_value(*expression)};
    }
    default:
      return {unknown(*expression)};
  }
}

}  // namespace watchdog::lint
