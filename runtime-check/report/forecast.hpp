// The grid size at which a kernel will reach its budget.
#pragma once

#include <optional>
#include <string>

#include "report/report.hpp"

namespace watchdog::check {

/// In blocks. Nothing unless the times at three or more sizes lie on a rising line or power law, and the
/// answer is within reach of them.
std::optional<std::uint64_t> forecast_blocks(const TimesBySize& times, double budget_ms);

/// The same as a sentence.
std::optional<std::string> describe_forecast(const Kernel& kernel);

}  // namespace watchdog::check
