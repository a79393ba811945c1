#include <cmath>
#include <stdexcept>

#include "fuzzer.hpp"
#include "limits/quantities.hpp"

namespace {

/// NaN if the text is refused.
double value_of(double (*parse)(std::string_view), const std::string& text) try {
  const double value = parse(text);
  require(std::isfinite(value));
  return value;
} catch (const std::invalid_argument&) {
  return NAN;
}

}  // namespace

void try_input(const std::string& text) {
  using namespace watchdog::check;
  if (const double ms = value_of(parse_duration_ms, text); ms > 1e-300)
    require(std::abs((parse_duration_ms(format_duration(ms)) / ms) - 1) < 0.006);
  const double margin = value_of(parse_margin, text);
  require(!(margin < 0) && !(margin >= 1) && !(value_of(parse_factor, text) <= 0));
}
