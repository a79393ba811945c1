// Times and percentages as people write them.
#pragma once

#include <string>
#include <string_view>

namespace watchdog::check {

/// "2s", "1.5 s", "250ms", "100us" or "1min", as milliseconds: more than zero, and at most a day.
/// Throws std::invalid_argument.
double parse_duration_ms(std::string_view text);

/// "20%" as 0.2: from 0% to less than 100%. Throws std::invalid_argument.
double parse_margin(std::string_view text);

/// A number above zero. Throws std::invalid_argument.
double parse_factor(std::string_view text);

/// Three significant digits and a fitting unit: "2 s", "1.61 s", "250 ms", "3.2 us".
std::string format_duration(double ms);

}  // namespace watchdog::check
