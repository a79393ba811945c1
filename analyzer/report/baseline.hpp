// A baseline lists the findings that a project has accepted for now. It knows a finding by its rule, file,
// function and the text of its line, so lines may move, and one more of the same kind is still reported.
#pragma once

#include <string>
#include <vector>

#include "cache/snapshot.hpp"
#include "model/finding.hpp"

namespace watchdog::lint {

/// Replaces `file` atomically. Throws UsageError if it cannot.
void write_baseline(const std::string& file, const std::vector<Finding>& findings);

/// Removes the findings that `file` lists. Throws UsageError if it is missing, broken or of a later format.
void drop_baselined(const std::string& file, std::vector<Finding>& findings, const Buffers& unsaved = {});

}  // namespace watchdog::lint
