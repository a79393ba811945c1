#pragma once

#include <functional>

#include "model/report.hpp"
#include "model/settings.hpp"
#include "project/selection.hpp"

namespace watchdog::lint {

struct Resources {
  /// 0 means one for each core.
  unsigned jobs = 0;
  /// Empty means no cache.
  std::string cache_dir;
  /// Told how many units are done, out of how many are known to be needed.
  std::function<void(std::size_t, std::size_t)> progress;
};

/// The whole pipeline: commands, parses, the join, and suppressions. Throws UsageError.
Report analyse(const Request& request, const Settings& settings, const Resources& resources);

}  // namespace watchdog::lint
