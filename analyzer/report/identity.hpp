#pragma once

#include <array>
#include <string>
#include <vector>

#include "model/finding.hpp"
#include "report/source_lines.hpp"

namespace watchdog::lint {

/// What a finding is known by when its line has moved: its file, function, rule and the code on its line.
using Identity = std::array<std::string, 4>;

/// The file is given relative to `folder`.
Identity identity_of(const Finding& finding, const std::string& folder, SourceLines& lines);

/// A hash of each finding's identity, from the working directory. Those that share one are told apart by
/// order.
std::vector<std::string> fingerprints(const std::vector<Finding>& findings, SourceLines& lines);

}  // namespace watchdog::lint
