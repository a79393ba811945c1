#include "loops/terms/terms.hpp"

namespace watchdog::lint {
namespace {

constexpr std::size_t max_expanded_summands = 8;
constexpr std::size_t max_product_length = 6;
constexpr Int max_shift = 100;

bool by_id(Term one, Term other) { return one->id < other->id; }
bool is_power_of_two(Int value) { return value > 0 && (value & (value - 1)) == 0; }

unsigned bit_length(Int value) {
  unsigned length = 0;
  for (; value > 0; value >>= 1) ++length;
  return length;
}

/// `a`, if `ratio` is "a / divisor".
Term dividend_of(Term ratio, Term divisor) {
  const Range type = ratio->range;
  const Term exact = ratio->op == Op::wrap ? ratio->args[0] : ratio;
  if (exact->op != Op::quotient || exact->args[1] != divisor) return nullptr;
  // A signed quotient leaves the dividend's type only where that is undefined.
  const bool fits = exact == ratio || (type.low <= -power(31) && type.contains(exact->args[0]->range));
  return fits ? exact->args[0] : nullptr;
}

std::size_t summand_count(Term term) { return term->op == Op::sum ? term->args.size() + 1 : 1; }

}  // namespace

Term Terms::sum(Int offset, llvm::ArrayRef<Term> args, llvm::ArrayRef<Int> factors) {
  llvm::SmallVector<std::pair<Term, Int>, 8> parts;
  bool too_large = false;
  const auto times = [&](Int one, Int other) {
    const Int product = Range::times(one, other);
    too_large |= magnitude(product) >= Range::infinity / 1024;
    return too_large ? 0 : product;
  };
  for (const auto [term, factor] : llvm::zip(args, factors)) {
    if (term->op != Op::sum && !term->is_constant()) {
      parts.emplace_back(term, factor);
      continue;
    }
    offset += times(term->value, factor);
    for (const auto [inner, inner_factor] : llvm::zip(term->args, term->factors))
      parts.emplace_back(inner, times(inner_factor, factor));
  }
  if (too_large) return fresh("", {}, from_unknown);
  llvm::sort(parts, [](const auto& one, const auto& other) { return by_id(one.first, other.first); });

  llvm::SmallVector<Term, 8> summands;
  llvm::SmallVector<Int, 8> merged;
  Range range{offset, offset};
  for (std::size_t at = 0; at < parts.size();) {
    const Term term = parts[at].first;
    Int factor = 0;
    for (; at < parts.size() && parts[at].first == term; ++at) factor += parts[at].second;
    if (factor == 0) continue;
    summands.push_back(term);
    merged.push_back(factor);
    range = range + (term->range * Range{factor, factor});
  }
  if (summands.empty()) return constant(offset);
  if (summands.size() == 1 && merged.front() == 1 && offset == 0) return summands.front();
  return intern({.op = Op::sum, .value = offset, .range = range, .args = summands, .factors = merged});
}

Term Terms::summands_where(Term term, llvm::function_ref<bool(Term)> wanted) {
  if (term->op != Op::sum) return !term->is_constant() && wanted(term) ? term : no;
  llvm::SmallVector<Int, 8> factors;
  for (const auto [summand, factor] : llvm::zip(term->args, term->factors))
    factors.push_back(wanted(summand) ? factor : 0);
  return sum(0, term->args, factors);
}

Term Terms::multiply(Term one, Term other) {
  if (one->is_constant()) return scale(other, one->value);
  if (other->is_constant()) return scale(one, other->value);
  for (const auto& [ratio, divisor] : {std::pair(one, other), std::pair(other, one)}) {
    // So "a - a / b * b" is seen to be a remainder.
    if (const Term dividend = dividend_of(ratio, divisor))
      return subtract(dividend, remainder(dividend, divisor));
  }
  if (other->op == Op::sum) std::swap(one, other);
  if (one->op == Op::sum && summand_count(one) * summand_count(other) <= max_expanded_summands) {
    llvm::SmallVector<Term, 8> products{other};
    llvm::SmallVector<Int, 8> factors{one->value};
    for (const Term summand : one->args) products.push_back(multiply(summand, other));
    llvm::append_range(factors, one->factors);
    return sum(0, products, factors);
  }
  llvm::SmallVector<Term, 8> args;
  for (const Term factor : {one, other}) {
    if (factor->op == Op::product && factor->args.size() <= max_product_length / 2)
      llvm::append_range(args, factor->args);
    else
      args.push_back(factor);
  }
  llvm::sort(args, by_id);
  Range range{1, 1};
  for (const Term factor : args) range = range * factor->range;
  if (args.size() == 2 && args[0] == args[1]) range.low = std::max(range.low, Int{0});
  return make(Op::product, args, range);
}

Term Terms::floor_quotient(Term dividend, Term divisor) {
  if (divisor->is(1)) return dividend;
  const Range from = dividend->range;
  if (divisor->range.low < 1 || !from.is_finite()) return make(Op::floor_quotient, {dividend, divisor}, {});
  if (divisor->is_constant() && dividend->op == Op::sum &&
      llvm::all_of(dividend->factors, [&](Int factor) { return factor % divisor->value == 0; })) {
    llvm::SmallVector<Int, 8> factors;
    for (const Int factor : dividend->factors) factors.push_back(factor / divisor->value);
    return sum(lint::floor_quotient(dividend->value, divisor->value), dividend->args, factors);
  }
  const auto by = [&](Int value) {
    return Range{lint::floor_quotient(from.low, value), lint::floor_quotient(from.high, value)};
  };
  return make(Op::floor_quotient, {dividend, divisor}, by(divisor->range.low) | by(divisor->range.high));
}

Term Terms::quotient(Term dividend, Term divisor) {
  const Range from = dividend->range;
  if (divisor->is(1) || (from.low >= 0 && divisor->range.low >= 1)) return floor_quotient(dividend, divisor);
  if (divisor->is_constant() && divisor->value != 0 && from.is_finite()) {
    const auto [low, high] = std::minmax({from.low / divisor->value, from.high / divisor->value});
    return make(Op::quotient, {dividend, divisor}, {low, high});
  }
  // Division by zero does not trap on a GPU. Nothing is assumed of it beyond this range.
  const Int limit = std::max(from.largest_magnitude(), Int{1});
  return make(Op::quotient, {dividend, divisor},
              {from.low >= 0 && divisor->range.low >= 0 ? 0 : -limit, limit});
}

Term Terms::remainder(Term dividend, Term divisor) {
  const Range from = dividend->range;
  if (divisor->is_constant() && divisor->value != 0) {
    if (dividend->is_constant()) return constant(dividend->value % divisor->value);
    const auto is_multiple = [&](Int factor) { return factor % divisor->value == 0; };
    if (dividend->op == Op::sum && is_multiple(dividend->value) &&
        llvm::all_of(dividend->factors, is_multiple))
      return no;
  }
  if (from.low >= 0 && from.high < divisor->range.low) return dividend;
  const Int limit = divisor->range.contains(0) ? Range::infinity : divisor->range.largest_magnitude() - 1;
  return make(Op::remainder, {dividend, divisor},
              {std::clamp(from.low, -limit, Int{0}), std::clamp(from.high, Int{0}, limit)});
}

Term Terms::power_of_two(Term exponent) {
  const auto at = [](Int value) {
    return power(static_cast<unsigned>(std::clamp(value, Int{0}, max_shift)));
  };
  return make(Op::power_of_two, {exponent}, {at(exponent->range.low), at(exponent->range.high)});
}

Term Terms::wrap(Term term, Range type) {
  if (type.contains(term->range)) return term;
  if (term->is_constant()) return constant(type.wrapped(term->value));
  const auto is_redundant = [&](Term part) {
    return part->op == Op::wrap && part->range.size() >= type.size();
  };
  if (is_redundant(term)) return wrap(term->args[0], type);
  if (term->op == Op::sum) {
    // Only the residues matter, and the small ones say what was meant: adding ~0u takes 1 away.
    const Range residues{-type.size() / 2, (type.size() / 2) - 1};
    llvm::SmallVector<Term, 8> args;
    llvm::SmallVector<Int, 8> factors;
    for (const auto [summand, factor] : llvm::zip(term->args, term->factors)) {
      args.push_back(is_redundant(summand) ? summand->args[0] : summand);
      factors.push_back(residues.wrapped(factor));
    }
    const Term reduced = sum(residues.wrapped(term->value), args, factors);
    if (reduced != term) return wrap(reduced, type);
  }
  return make(Op::wrap, {term}, type);
}

Term Terms::bitwise(Op op, Term one, Term other) {
  if (one->is_constant() || (!other->is_constant() && by_id(other, one))) std::swap(one, other);
  if (one->is_constant()) {
    if (op == Op::bit_and) return constant(one->value & other->value);
    return constant(op == Op::bit_or ? one->value | other->value : one->value ^ other->value);
  }
  const Range flag{0, 1};
  if (flag.contains(one->range) && flag.contains(other->range)) {
    if (op == Op::bit_xor) return negation(equal(one, other));
    return junction(op == Op::bit_and ? Op::all : Op::any, {truth(one), truth(other)});
  }
  if (other->is(0)) return op == Op::bit_and ? no : one;
  // A proof that drops wraps can leave an operand negative, which is then in two's complement.
  if (const Range both = one->range | other->range; both.low < 0 || !both.is_finite())
    return make(op, {one, other},
                both.is_finite() ? Range::of_type(bit_length(both.largest_magnitude()) + 1, true) : Range{});
  if (op == Op::bit_and && other->is_constant()) {
    const Int lowest = other->value & -other->value;
    if (is_power_of_two(other->value + lowest))
      return scale(floor_quotient(remainder(one, constant(other->value + lowest)), constant(lowest)), lowest);
  }
  if (op == Op::bit_and) return make(op, {one, other}, {0, std::min(one->range.high, other->range.high)});
  return make(op, {one, other},
              {op == Op::bit_or ? std::max(one->range.low, other->range.low) : 0,
               power(bit_length(std::max(one->range.high, other->range.high))) - 1});
}

Term Terms::bit_position(Op op, Term bits) {
  if (bits->is_constant())
    return constant(bit_length(op == Op::lowest_bit ? bits->value & -bits->value : bits->value));
  return make(op, {bits}, {bits->range.low > 0 ? 1 : 0, bit_length(bits->range.high)});
}

}  // namespace watchdog::lint
