#pragma once

#include <map>
#include <set>
#include <string>

#include "cache/snapshot.hpp"
#include "model/report.hpp"
#include "model/settings.hpp"

namespace watchdog::lint {

/// Picks from the verdicts on a project what the user asked for, and says how well each file was read.
class ReportBuilder {
 public:
  ReportBuilder(const Settings& settings, Snapshot& texts) : settings_(settings), texts_(texts) {}

  /// Lists the file. If several units read it, it gets the worst status and all the problems.
  void add_status(const std::string& file, const UnitFacts& facts = {});
  /// Lets through the findings and sites in the file.
  void show(const std::string& file) { shown_.insert(file); }

  Report build(Verdicts verdicts) const;

 private:
  bool is_shown(const Location& location) const;
  std::vector<Finding> findings_to_show(std::vector<Finding> findings) const;
  std::vector<Site> sites_to_show(std::vector<Site> sites) const;

  const Settings& settings_;
  Snapshot& texts_;
  std::set<std::string> shown_;
  std::map<std::string, FileReport> files_;
};

}  // namespace watchdog::lint
