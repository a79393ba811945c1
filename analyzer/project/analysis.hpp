#pragma once

#include <memory>

#include "model/report.hpp"
#include "model/settings.hpp"
#include "project/selection.hpp"
#include "project/unit_reader.hpp"

namespace watchdog::lint {

/// The whole pipeline: commands, parses, the join, and suppressions. Throws UsageError.
Report analyse(const Request& request, const Settings& settings, const Resources& resources);

class Analysis;

/// Analyses a file each time that it is edited. While nothing else changes, it parses that file alone, and
/// keeps what it knows of the rest of the project in memory.
class Reanalysis {
 public:
  Reanalysis();
  ~Reanalysis();

  /// Gives what `analyse` would. The request names one file, which is among its unsaved ones.
  Report analyse(const Request& request, const Settings& settings, const Resources& resources);

 private:
  std::unique_ptr<Analysis> last_;
};

}  // namespace watchdog::lint
