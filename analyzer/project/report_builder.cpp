#include "project/report_builder.hpp"

#include <llvm/ADT/STLExtras.h>

#include <ranges>

#include "project/settings_file.hpp"
#include "report/suppressions.hpp"

namespace watchdog::lint {

void ReportBuilder::add_status(const std::string& file, const UnitFacts& facts) {
  FileReport& report = files_.try_emplace(file, file).first->second;
  report.status = std::max(report.status, facts.status);
  for (const Problem& problem : facts.problems) {
    if (!llvm::is_contained(report.problems, problem)) report.problems.push_back(problem);
  }
}

bool ReportBuilder::is_shown(const Location& location) const {
  return shown_.contains(location.file) && !is_excluded(location.file, settings_);
}

std::vector<Finding> ReportBuilder::findings_to_show(std::vector<Finding> findings) const {
  Suppressions suppressions([&](const std::string& file) { return texts_.text(file); });
  std::erase_if(findings, [&](const Finding& finding) {
    return !is_shown(finding.location) || !is_enabled(finding.rule, settings_.checks) ||
           suppressions.covers(finding);
  });
  const auto key = [](const Finding& finding) { return std::tie(finding.location, finding.rule); };
  std::ranges::stable_sort(findings, {}, key);
  findings.erase(std::ranges::unique(findings, {}, key).begin(), findings.end());
  return findings;
}

std::vector<Site> ReportBuilder::sites_to_show(std::vector<Site> sites) const {
  std::erase_if(sites, [&](const Site& site) { return !is_shown(site.location); });
  llvm::sort(sites);
  sites.erase(llvm::unique(sites), sites.end());
  return sites;
}

Report ReportBuilder::build(Verdicts verdicts) const {
  return {findings_to_show(std::move(verdicts.findings)), sites_to_show(std::move(verdicts.sites)),
          files_ | std::views::values | std::ranges::to<std::vector>()};
}

}  // namespace watchdog::lint
