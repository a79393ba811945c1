#pragma once

#include "model/report.hpp"
#include "model/settings.hpp"
#include "project/selection.hpp"
#include "project/unit_reader.hpp"

namespace watchdog::lint {

/// The whole pipeline: commands, parses, the join, and suppressions. Throws UsageError.
Report analyse(const Request& request, const Settings& settings, const Resources& resources);

}  // namespace watchdog::lint
