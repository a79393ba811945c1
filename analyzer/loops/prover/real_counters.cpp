#include "loops/prover/real_counters.hpp"

#include <cmath>
#include <limits>

#include "loops/terms/reals.hpp"

namespace watchdog::lint {
namespace {

/// An exit test, as "the loop goes on only while `value` is on this side of `bound`".
struct Limit {
  Term value;
  Term bound;
  bool is_upper;
};

Term unrounded(Term value) { return value->applies(real::rounded_to_single) ? value->args[0] : value; }

RealRange negated(RealRange range) { return {-range.high, -range.low}; }
double largest(RealRange range) { return std::max(std::abs(range.low), std::abs(range.high)); }

std::optional<Limit> as_limit(const Loop& loop, Term test) {
  const bool is_negated = test->op == Op::is_zero;
  if (!is_negated && (test->op != Op::negation || test->args[0]->op != Op::is_zero)) return std::nullopt;
  const Term comparison = (is_negated ? test : test->args[0])->args[0];
  if (!comparison->applies(real::less) && !comparison->applies(real::at_most)) return std::nullopt;
  const bool left_moves = loop.varies(comparison->args[0]);
  const Term bound = comparison->args[left_moves ? 1 : 0];
  if (loop.varies(bound)) return std::nullopt;
  return Limit{comparison->args[left_moves ? 0 : 1], bound, left_moves != is_negated};
}

std::optional<RealCounter> judge(const Loop& loop, const Variable& variable, const Limit& limit) {
  const Term next = unrounded(variable.next);
  if (next->op != Op::apply || next->args.size() != 2 ||
      (limit.value != variable.now && limit.value != variable.next))
    return std::nullopt;
  const bool is_commutative = next->name == real::sum || next->name == real::product;
  const Term operand = next->args[0] == variable.now
                           ? next->args[1]
                           : (is_commutative && next->args[1] == variable.now ? next->args[0] : nullptr);
  if (!operand || loop.varies(operand)) return std::nullopt;
  RealRange step = real_range(operand);
  const RealRange start = real_range(variable.first);
  const RealRange bound = real_range(limit.bound);
  const double reach = std::max(largest(start), largest(bound));

  if (next->name == real::sum) {
    if (!limit.is_upper) step = negated(step);
    // A whole unit in the last place at the largest value, so that rounding takes at most half a step.
    const int digits = static_cast<int>(variable.sort.precision > 0 ? variable.sort.precision
                                                                    : std::numeric_limits<float>::digits);
    if (!std::isfinite(reach) || step.low <= 0 || step.low < std::ldexp(reach, 1 - digits))
      return std::nullopt;
    const double distance = limit.is_upper ? bound.high - start.low : start.high - bound.low;
    return RealCounter{variable.now, static_cast<Int>(std::max(0.0, distance / step.low)) + 1, false};
  }
  if (next->name == real::quotient && step.low > 0)
    step = {1 / step.high, 1 / step.low};
  else if (next->name != real::product)
    return std::nullopt;
  constexpr double smallest = std::numeric_limits<float>::min();
  const bool grows = limit.is_upper && step.low >= 1.001 && start.low >= smallest;
  const bool shrinks = !limit.is_upper && step.low >= 0 && step.high <= 0.999 && bound.low >= smallest;
  if (!grows && !shrinks) return std::nullopt;
  const double octaves =
      grows ? std::log2(bound.high) - std::log2(start.low) : std::log2(start.high) - std::log2(bound.low);
  const double trips = std::fmin(octaves, 2100) / std::abs(std::log2(grows ? step.low : step.high));
  return RealCounter{variable.now, static_cast<Int>(std::max(0.0, trips)) + 1, !std::isfinite(reach)};
}

}  // namespace

std::optional<RealCounter> find_real_counter(const Loop& loop) {
  for (const Term test : conjuncts(loop.repeats)) {
    const std::optional<Limit> limit = as_limit(loop, test);
    for (const Variable& variable : limit ? loop.variables : std::vector<Variable>()) {
      if (const std::optional<RealCounter> counter = judge(loop, variable, *limit)) return counter;
    }
  }
  return std::nullopt;
}

}  // namespace watchdog::lint
