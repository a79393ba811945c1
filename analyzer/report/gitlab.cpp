#include "cache/disk_cache.hpp"
#include "model/paths.hpp"
#include "report/identity.hpp"
#include "report/json_text.hpp"
#include "report/writers.hpp"

namespace watchdog::lint {
namespace {

using llvm::json::Object;

Object entry(llvm::StringRef check, const std::string& description, const char* severity,
             const Location& location, const std::string& fingerprint) {
  return Object{{"type", "issue"},
                {"check_name", check},
                {"description", json_text(description)},
                {"severity", severity},
                {"fingerprint", fingerprint},
                {"location", Object{{"path", json_text(display_path(location.file))},
                                    {"lines", Object{{"begin", std::max(location.line, 1U)}}}}}};
}

}  // namespace

void write_gitlab(const Report& report, bool /*with_sites*/, llvm::raw_ostream& out) {
  SourceLines lines;
  llvm::json::Array entries;
  for (const auto& [finding, fingerprint] :
       llvm::zip(report.findings, fingerprints(report.findings, lines))) {
    const RuleInfo& rule = info(finding.rule);
    entries.push_back(entry(rule.name, finding.message,
                            rule.severity == Severity::error ? "critical" : "major", finding.location,
                            fingerprint));
  }
  // The format has no other place for these, and without them the merge request would look clean.
  for (const FileReport& file : report.files) {
    if (file.status != Status::ok)
      entries.push_back(entry("watchdog-unread-file", why_unread(file), "blocker", {file.file},
                              digest({display_path(file.file)})));
  }
  llvm::json::OStream(out, 2).value(std::move(entries));
  out << '\n';
}

}  // namespace watchdog::lint
