#pragma once

#include <string>
#include <vector>

#include "model/facts.hpp"

namespace watchdog::lint {

struct FileReport {
  std::string file;
  Status status = Status::ok;
  std::vector<Problem> problems;
};

/// The result of a run. Each list is sorted, and holds nothing twice.
struct Report {
  std::vector<Finding> findings;
  std::vector<Site> sites;
  std::vector<FileReport> files;
};

}  // namespace watchdog::lint
