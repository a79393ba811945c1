#include "loops/model/executor.hpp"
#include "loops/terms/reals.hpp"

namespace watchdog::lint {
namespace {

using namespace clang;

bool is_real(Term term) {
  return !term->range.is_finite() &&
         (term->op == Op::real || term->has(from_float) || term->applies(real::of_integer));
}

}  // namespace

Term Executor::convert(Term value, QualType from, QualType to) {
  if (from.isNull() || to.isNull()) return value;
  const Sort source = sort_of(from);
  const Sort target = sort_of(to);
  const bool from_real = source.precision > 0 || (source.is_guess && is_real(value));
  if (to->isBooleanType())
    return from_real ? terms_.negation(real_comparison(terms_, real::equal, value, terms_.real(0)))
                     : terms_.truth(value);
  if (target.is_guess || target.is_pointer) return value;
  if (target.precision > 0) {
    if (!from_real) return source.is_integer() ? real_of_integer(terms_, value) : value;
    return target.precision < source.precision ? round_real(terms_, value, target.precision) : value;
  }
  if (!target.is_number()) return value;
  return from_real ? integer_of_real(terms_, value, target.range) : terms_.wrap(value, target.range);
}

Executor::Value Executor::evaluate_cast(const CastExpr& cast) {
  const Expr* inner = cast.getSubExpr();
  const Operand operand{cast.getCastKind() == CK_LValueToRValue || cast.getType().isConstQualified()
                            ? evaluate_to_read(inner)
                            : evaluate(inner),
                        inner->getType()};
  switch (cast.getCastKind()) {
    case CK_LValueToRValue:
      return {rvalue(operand)};
    case CK_ArrayToPointerDecay:
      return {memory_.member(place_of(operand.value), terms_.no)};
    case CK_ToVoid:
      return {terms_.no};
    case CK_LValueBitCast:
      return {memory_.member(
                  place_of(operand.value),
                  terms_.apply("$overlay", terms_.field(cast.getType().getUnqualifiedType().getAsString()))),
              true};
    case CK_LValueToRValueBitCast:
      return {terms_.apply("$reinterpreted", rvalue(operand), sort_of(cast.getType()))};
    case CK_BitCast: {
      // A pointer counts in elements of its type.
      const auto size = [&](QualType pointer) -> Int {
        const QualType element = pointer->getPointeeType();
        const bool sized = !element.isNull() && !element->isDependentType() && !element->isIncompleteType() &&
                           element->isConstantSizeType();
        return sized ? std::max<Int>(ast_.getTypeSizeInChars(element).getQuantity(), 1) : 1;
      };
      const Term pointer = rvalue(operand);
      const Int from = size(operand.type);
      const Int to = size(cast.getType());
      return {from == to ? pointer : terms_.floor_quotient(terms_.scale(pointer, from), terms_.constant(to))};
    }
    default:
      if (cast.isGLValue()) return operand.value;
      return {initial_value(cast.getType(), operand)};
  }
}

void Executor::assign(Term place, Term value, const Expr& target) {
  Sort sort = sort_of(target.getType());
  if (const FieldDecl* bits = target.getSourceBitField(); bits && !bits->getBitWidth()->isValueDependent())
    sort.range = Range::of_type(bits->getBitWidthValue(), sort.range.low < 0);
  memory_.assign(place, sort.is_integer() && !is_real(value) ? terms_.wrap(value, sort.range) : value, sort);
}

Executor::Value Executor::evaluate_unary(UnaryOperatorKind op, const Expr* inner, QualType type) {
  if (op == UO_LNot) return {terms_.negation(condition(inner))};
  const Operand operand{evaluate(inner), inner->getType()};
  if (op == UO_AddrOf) return {memory_.address_of(place_of(operand.value))};
  if (op == UO_Deref) return evaluate_subscript(operand, terms_.no);
  const Term value = rvalue(operand);
  const bool is_floating = operand.type->isRealFloatingType();
  if (UnaryOperator::isIncrementDecrementOp(op)) {
    const Int step = UnaryOperator::isIncrementOp(op) ? 1 : -1;
    const Term stepped = is_floating
                             ? arithmetic(BO_Add, value, terms_.real(static_cast<double>(step)), operand.type)
                             : terms_.add(value, step);
    const Term place = place_of(operand.value);
    assign(place, stepped, *inner);
    return UnaryOperator::isPostfix(op) ? Value{value} : Value{place, true};
  }
  if (op == UO_Minus)
    return {arithmetic(BO_Mul, value, is_floating ? terms_.real(-1) : terms_.constant(-1), type)};
  if (op == UO_Not) return {arithmetic(BO_Sub, terms_.constant(-1), value, type)};
  return {value};
}

Term Executor::bitwise(Op op, Term left, Term right, Range type) {
  const Range bits{0, type.size() - 1};
  // Clearing low bits rounds down, for a negative number too.
  for (const auto& [value, mask] : {std::pair(left, right), std::pair(right, left)}) {
    const Int unit = mask->is_constant() ? bits.size() - bits.wrapped(mask->value) : 0;
    if (op == Op::bit_and && unit > 0 && unit < bits.size() && (unit & (unit - 1)) == 0)
      return terms_.scale(terms_.floor_quotient(value, terms_.constant(unit)), unit);
  }
  const Term left_bits = terms_.wrap(left, bits);
  return terms_.wrap(terms_.bitwise(op, left_bits, terms_.wrap(right, bits)), type);
}

Term Executor::arithmetic(BinaryOperatorKind op, Term left, Term right, QualType type) {
  const Sort sort = sort_of(type);
  if (sort.precision > 0 || (sort.is_guess && (is_real(left) || is_real(right)))) {
    if (op == BO_Sub) right = real_arithmetic(terms_, real::product, right, terms_.real(-1), sort.precision);
    return real_arithmetic(terms_, op == BO_Mul ? real::product : (op == BO_Div ? real::quotient : real::sum),
                           left, right, sort.precision);
  }
  if (sort.is_pointer) return op == BO_Sub ? terms_.subtract(left, right) : terms_.add(left, right);
  const Range type_range = sort.is_number() ? sort.range : Range::of_type(64, true);
  Term result = nullptr;
  switch (op) {
    case BO_Add:
      result = terms_.add(left, right);
      break;
    case BO_Sub:
      result = terms_.subtract(left, right);
      break;
    case BO_Mul:
      result = terms_.multiply(left, right);
      break;
    case BO_Div:
      result = terms_.quotient(left, right);
      break;
    case BO_Rem:
      result = terms_.remainder(left, right);
      break;
    case BO_Shl:
      result = terms_.multiply(left, terms_.power_of_two(right));
      break;
    case BO_Shr:
      result = terms_.floor_quotient(left, terms_.power_of_two(right));
      break;
    case BO_And:
      return bitwise(Op::bit_and, left, right, type_range);
    case BO_Or:
      return bitwise(Op::bit_or, left, right, type_range);
    case BO_Xor:
      return bitwise(Op::bit_xor, left, right, type_range);
    default:
      return terms_.fresh("", sort, from_unknown);
  }
  if (!sort.is_number()) return terms_.apply(BinaryOperator::getOpcodeStr(op), {left, right});
  return sort.is_guess && result->is_constant() ? result : terms_.wrap(result, sort.range);
}

Term Executor::compare(BinaryOperatorKind op, Term left, Term right) {
  if (op == BO_GT || op == BO_GE) return compare(BinaryOperator::reverseComparisonOp(op), right, left);
  if (op == BO_NE) return terms_.negation(compare(BO_EQ, left, right));
  if (!left->range.is_finite() || !right->range.is_finite()) {
    const auto as_real = [&](Term term) {
      return term->range.is_finite() ? real_of_integer(terms_, term) : term;
    };
    const Term low = as_real(left);
    return real_comparison(terms_, op == BO_EQ ? real::equal : (op == BO_LT ? real::less : real::at_most),
                           low, as_real(right));
  }
  if (op == BO_EQ) return terms_.equal(left, right);
  return op == BO_LT ? terms_.less(left, right) : terms_.at_most(left, right);
}

Executor::Value Executor::evaluate_binary(BinaryOperatorKind op, const Expr* left, const Expr* right,
                                          const Expr& whole) {
  if (op == BO_Comma) {
    evaluate(left);
    return evaluate(right);
  }
  if (BinaryOperator::isLogicalOp(op)) {
    const Term first = condition(left);
    const Term goes_on = op == BO_LAnd ? first : terms_.negation(first);
    if (goes_on->is(0)) return {first};
    State skipped = branch(goes_on);
    const Term second = condition(right);
    join(std::move(skipped));
    return {op == BO_LAnd ? terms_.all({first, second}) : terms_.any({first, second})};
  }
  if (BinaryOperator::isAssignmentOp(op)) {
    Term value = rvalue(right);
    const QualType type = left->getType();
    const Operand target{{place_of(evaluate(left)), true}, type};
    QualType computed = right->getType();
    if (op != BO_Assign) {
      const auto* compound = dyn_cast<CompoundAssignOperator>(&whole);
      computed = compound && !whole.isTypeDependent() ? compound->getComputationResultType() : type;
      if (whole.isTypeDependent() && sort_of(type).precision > 0)
        value = convert(value, right->getType(), type);
      const Term old = convert(rvalue(target), type, computed);
      // In a template, a vector type may be stepped like a number.
      value = arithmetic(
          BinaryOperator::getOpForCompoundAssignment(op), old, value,
          sort_of(computed).precision > 0 || sort_of(computed).is_number() ? computed : ast_.LongTy);
    }
    assign(target.value.term, convert(value, computed, type), *left);
    return target.value;
  }
  const Term one = rvalue(left);
  const Term other = rvalue(right);
  if (op != BO_Cmp && BinaryOperator::isComparisonOp(op)) return {compare(op, one, other)};
  // Where Clang has not worked the type out, or for a library's iterator, an operand may show it.
  QualType type = whole.getType();
  if (type->isDependentType() && left->getType()->isPointerType()) type = left->getType();
  if (type->isRecordType()) type = ast_.LongTy;
  return {arithmetic(op, one, other, type)};
}

}  // namespace watchdog::lint
