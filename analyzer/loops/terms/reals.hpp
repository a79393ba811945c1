// Floating-point values. The solver knows nothing of them, so they are applied functions, folded where the
// operands are constants.
#pragma once

#include "loops/terms/terms.hpp"

namespace watchdog::lint {

/// The '$' keeps a function's name out of messages.
namespace real {
inline constexpr llvm::StringLiteral sum = "$sum";
inline constexpr llvm::StringLiteral product = "$product";
inline constexpr llvm::StringLiteral quotient = "$quotient";
inline constexpr llvm::StringLiteral minimum = "fmin";
inline constexpr llvm::StringLiteral maximum = "fmax";
inline constexpr llvm::StringLiteral less = "$less";
inline constexpr llvm::StringLiteral at_most = "$at_most";
inline constexpr llvm::StringLiteral equal = "$equal";
inline constexpr llvm::StringLiteral of_integer = "$of_integer";
inline constexpr llvm::StringLiteral rounded_to_single = "$rounded_to_single";
}  // namespace real

/// `function` is sum, product, quotient, minimum or maximum. The result has `precision` digits.
Term real_arithmetic(Terms& terms, llvm::StringRef function, Term one, Term other, unsigned precision);

/// `relation` is less, at_most or equal. An integer compared with a real becomes one compared with an
/// integer.
Term real_comparison(Terms& terms, llvm::StringRef relation, Term one, Term other);

Term real_of_integer(Terms& terms, Term integer);
Term integer_of_real(Terms& terms, Term value, Range type);
Term round_real(Terms& terms, Term value, unsigned precision);

/// Limits on a value, unless it is NaN.
struct RealRange {
  double low;
  double high;
};
RealRange real_range(Term value);

}  // namespace watchdog::lint
