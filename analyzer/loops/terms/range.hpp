#pragma once

#include <algorithm>
#include <string>

namespace watchdog::lint {

/// Wide enough for any value of a 64-bit type, and for the sum of many.
using Int = __int128;

constexpr Int power(unsigned exponent) { return Int{1} << exponent; }
constexpr Int magnitude(Int value) { return value < 0 ? -value : value; }

/// Rounds down. The divisor is positive.
constexpr Int floor_quotient(Int dividend, Int divisor) {
  return (dividend / divisor) - (dividend % divisor < 0 ? 1 : 0);
}

inline std::string to_string(Int value) {
  if (value < 0) return "-" + to_string(-value);
  return (value > 9 ? to_string(value / 10) : "") + static_cast<char>('0' + (value % 10));
}

/// The values that a term can have. An end at `infinity` is no limit.
struct Range {
  static constexpr Int infinity = power(120);
  Int low = -infinity;
  Int high = infinity;

  static constexpr Range of_type(unsigned bits, bool is_signed) {
    return is_signed ? Range{-power(bits - 1), power(bits - 1) - 1} : Range{0, power(bits) - 1};
  }
  static constexpr Int clamp(Int value) { return std::clamp(value, -infinity, infinity); }
  static constexpr Int times(Int one, Int other) {
    Int product = 0;
    if (__builtin_mul_overflow(one, other, &product)) return (one < 0) == (other < 0) ? infinity : -infinity;
    return clamp(product);
  }

  bool operator==(const Range&) const = default;
  bool contains(Int value) const { return low <= value && value <= high; }
  bool contains(Range other) const { return low <= other.low && other.high <= high; }
  bool is_finite() const { return -infinity < low && high < infinity; }
  Int size() const { return high - low + 1; }
  Int largest_magnitude() const { return std::max(magnitude(low), magnitude(high)); }

  /// The value of this integer type that `value` converts to.
  Int wrapped(Int value) const { return value - (floor_quotient(value - low, size()) * size()); }

  Range operator|(Range other) const { return {std::min(low, other.low), std::max(high, other.high)}; }
  Range operator+(Range other) const {
    return {low == -infinity || other.low == -infinity ? -infinity : clamp(low + other.low),
            high == infinity || other.high == infinity ? infinity : clamp(high + other.high)};
  }
  Range operator*(Range other) const {
    const auto [least, most] = std::minmax(
        {times(low, other.low), times(low, other.high), times(high, other.low), times(high, other.high)});
    return {least, most};
  }
};

}  // namespace watchdog::lint
