#include "limits/quantities.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <map>
#include <stdexcept>

namespace watchdog::check {
namespace {

struct Quantity {
  double number = NAN;
  std::string_view unit;
};

Quantity split(std::string_view text) {
  Quantity quantity;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), quantity.number).ptr;
  quantity.unit = text.substr(static_cast<std::size_t>(end - text.data()));
  if (quantity.unit.starts_with(' ')) quantity.unit.remove_prefix(1);
  return quantity;
}

[[noreturn]] void refuse(std::string_view text, std::string_view expected) {
  throw std::invalid_argument(fmt::format("'{}' is not {}", text, expected));
}

}  // namespace

double parse_duration_ms(std::string_view text) {
  static const std::map<std::string_view, double> units = {
      {"us", 1e-3}, {"ms", 1}, {"s", 1e3}, {"min", 60e3}};
  constexpr double day_ms = 24 * 3600e3;
  const auto [number, unit] = split(text);
  const double ms = units.contains(unit) ? number * units.at(unit) : NAN;
  if (ms > 0 && ms <= day_ms) return ms;
  refuse(text, "a time such as 2s or 500ms, above zero and at most a day");
}

double parse_margin(std::string_view text) {
  const auto [number, unit] = split(text);
  if (unit == "%" && number >= 0 && number < 100) return number / 100;
  refuse(text, "a margin such as 20%, from 0% to below 100%");
}

double parse_factor(std::string_view text) {
  const auto [number, unit] = split(text);
  if (unit.empty() && number > 0 && number <= 1e6) return number;
  refuse(text, "a factor such as 4, above 0 and at most 1000000");
}

std::string format_duration(double ms) {
  if (ms >= 999'500) return fmt::format("{:.0f} s", ms / 1e3);
  if (ms >= 999.5) return fmt::format("{:.3g} s", ms / 1e3);
  if (ms >= 0.9995) return fmt::format("{:.3g} ms", ms);
  return fmt::format("{:.3g} us", ms * 1e3);
}

}  // namespace watchdog::check
