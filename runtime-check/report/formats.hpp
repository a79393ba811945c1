// Reports as text. Each function takes one or more runs, and has a source file named for its format.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "report/report.hpp"

namespace watchdog::check {

std::string text_report(const std::vector<Run>& runs);
std::string json_report(const std::vector<Run>& runs);
std::string junit_report(const std::vector<Run>& runs);
std::string html_report(const std::vector<Run>& runs);

/// By the names that --format takes.
inline const std::map<std::string, decltype(&text_report)>& report_formats() {
  static const std::map<std::string, decltype(&text_report)> formats = {
      {"text", text_report}, {"json", json_report}, {"junit", junit_report}, {"html", html_report}};
  return formats;
}

/// Lines that CTest takes out of a test's output and submits to a dashboard.
std::string ctest_measurements(const Run& run);

/// The runs in files that json_report made. Throws std::runtime_error that names the file.
std::vector<Run> read_json_reports(const std::vector<std::filesystem::path>& files);

}  // namespace watchdog::check
