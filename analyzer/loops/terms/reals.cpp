#include "loops/terms/reals.hpp"

#include <cmath>
#include <limits>

namespace watchdog::lint {
namespace {

constexpr unsigned single_precision = std::numeric_limits<float>::digits;
constexpr double unlimited = std::numeric_limits<double>::infinity();
constexpr double largest_integer = 1e19;
constexpr unsigned max_range_depth = 6;

double calculate(llvm::StringRef function, double one, double other) {
  if (function == real::sum) return one + other;
  if (function == real::product) return one * other;
  if (function == real::quotient) return one / other;
  return function == real::minimum ? std::fmin(one, other) : std::fmax(one, other);
}

RealRange range_within(Term value, unsigned depth) {
  constexpr RealRange any{-unlimited, unlimited};
  if (const std::optional<double> number = Terms::as_real(value))
    return std::isnan(*number) ? any : RealRange{*number, *number};
  if (depth == 0 || value->args.empty()) return any;
  if (value->applies(real::rounded_to_single)) return range_within(value->args[0], depth - 1);
  if (value->applies(real::of_integer))
    return {static_cast<double>(value->args[0]->range.low), static_cast<double>(value->args[0]->range.high)};
  const bool is_choice = value->op == Op::choice;
  const bool is_arithmetic =
      llvm::is_contained({real::sum, real::product, real::quotient, real::minimum, real::maximum},
                         value->name) &&
      value->args.size() == 2;
  if (!is_choice && !is_arithmetic) return any;
  const RealRange one = range_within(value->args[value->args.size() - 2], depth - 1);
  const RealRange other = range_within(value->args.back(), depth - 1);
  if (is_choice) return {std::min(one.low, other.low), std::max(one.high, other.high)};
  if (value->name == real::quotient && other.low <= 0 && other.high >= 0) return any;
  RealRange result{unlimited, -unlimited};
  for (const double left : {one.low, one.high}) {
    for (const double right : {other.low, other.high}) {
      const double corner = calculate(value->name, left, right);
      if (std::isnan(corner)) return any;
      result = {std::min(result.low, corner), std::max(result.high, corner)};
    }
  }
  return result;
}

/// The integer that stands for `bound` when it is compared with `integer`, rounded up or down.
Term threshold(Terms& terms, Term bound, Term integer, bool round_up, llvm::StringRef relation) {
  if (bound->applies(real::of_integer)) return bound->args[0];
  if (const std::optional<double> number = Terms::as_real(bound);
      number && std::abs(*number) < largest_integer)
    return terms.constant(static_cast<Int>(round_up ? std::ceil(*number) : std::floor(*number)));
  // A function of its own for each kind of test, because NaN fails a test and its opposite alike.
  const Term kind = terms.constant((relation == real::less ? 2 : 0) + (round_up ? 1 : 0));
  const Range type = integer->range | Range::of_type(32, integer->range.low < 0);
  return terms.apply("$threshold", {bound, kind}, {type}, from_float);
}

}  // namespace

RealRange real_range(Term value) { return range_within(value, max_range_depth); }

Term round_real(Terms& terms, Term value, unsigned precision) {
  if (precision > single_precision) return value;
  const std::optional<double> number = Terms::as_real(value);
  return number ? terms.real(static_cast<float>(*number))
                : terms.apply(real::rounded_to_single, value, {}, from_float);
}

Term real_arithmetic(Terms& terms, llvm::StringRef function, Term one, Term other, unsigned precision) {
  const std::optional<double> left = Terms::as_real(one);
  const std::optional<double> right = Terms::as_real(other);
  if (left && right) return round_real(terms, terms.real(calculate(function, *left, *right)), precision);
  return terms.apply(function, {one, other}, {}, from_float);
}

Term real_comparison(Terms& terms, llvm::StringRef relation, Term one, Term other) {
  const std::optional<double> left = Terms::as_real(one);
  const std::optional<double> right = Terms::as_real(other);
  if (left && right) {
    const bool holds =
        (relation != real::less && *left == *right) || (relation != real::equal && *left < *right);
    return holds ? terms.yes : terms.no;
  }
  const bool strict = relation == real::less;
  const auto order = [&](Term low, Term high) {
    return strict ? terms.less(low, high) : terms.at_most(low, high);
  };
  // Only where the integer is the newer of the two, and so may be the counter.
  const auto counts = [&](Term side, Term bound) {
    return relation != real::equal && side->applies(real::of_integer) && side->epoch >= bound->epoch;
  };
  if (counts(one, other)) return order(one->args[0], threshold(terms, other, one->args[0], strict, relation));
  if (counts(other, one))
    return order(threshold(terms, one, other->args[0], !strict, relation), other->args[0]);
  return terms.truth(terms.apply(relation, {one, other}, {{0, 1}}, from_float));
}

Term real_of_integer(Terms& terms, Term integer) {
  return integer->is_constant() ? terms.real(static_cast<double>(integer->value))
                                : terms.apply(real::of_integer, integer);
}

Term integer_of_real(Terms& terms, Term value, Range type) {
  // The GPU saturates, and turns NaN into 0 or the type's lowest value.
  const auto convert = [&](double number) {
    return std::clamp(static_cast<Int>(std::clamp(number, -2 * largest_integer, 2 * largest_integer)),
                      type.low, type.high);
  };
  const RealRange range = real_range(value);
  if (range.low == range.high) return terms.constant(convert(range.low));
  return terms.apply("$to_integer", value, {{convert(range.low), convert(range.high)}}, from_float);
}

}  // namespace watchdog::lint
