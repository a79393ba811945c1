#include <fmt/format.h>

#include <algorithm>

#include "report/formats.hpp"
#include "report/markup.hpp"

namespace watchdog::check {
namespace {

/// The child of <testcase> that says why it did not pass.
std::string_view outcome_element(const Run& run) {
  if (run.verdict == Verdict::unmeasured) return "error";
  if (run.verdict == Verdict::pass) return "";
  return is_failure(run.verdict) ? "failure" : "skipped";
}

std::string test_case(const Run& run) {
  const std::string details = escape_markup(text_report({run}));
  std::string body = "<system-out>" + details + "</system-out>";
  if (const auto element = outcome_element(run); !element.empty()) {
    const std::string_view message = run.problems.empty() ? verdict_label(run.verdict) : run.problems.front();
    body = fmt::format(R"(<{0} message="{1}">{2}</{0}>)", element, escape_markup(message), details);
  }
  return fmt::format("    <testcase classname=\"WatchdogGuard\" name=\"{}\">{}</testcase>\n",
                     escape_markup(run.name), body);
}

}  // namespace

std::string junit_report(const std::vector<Run>& runs) {
  const auto count = [&](std::string_view element) {
    return std::ranges::count(runs, element, outcome_element);
  };
  std::string xml = fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="WatchdogGuard" tests="{}" failures="{}" errors="{}" skipped="{}">
)",
                                runs.size(), count("failure"), count("error"), count("skipped"));
  for (const Run& run : runs) xml += test_case(run);
  return xml + "  </testsuite>\n</testsuites>\n";
}

}  // namespace watchdog::check
