#pragma once

#include <map>
#include <set>
#include <vector>

#include "launches/program.hpp"

namespace watchdog::lint {

/// Looks back from a wait, through callees and callers, for the launches that it waits for.
class RunningLaunches {
 public:
  explicit RunningLaunches(Program& program) : program_(program) {}

  /// The last launch on each path to `wait` on which no other wait comes between.
  std::set<Place> at(Place wait);

 private:
  /// What lies before a step within its function and that function's callees.
  struct Past {
    std::set<Place> launches;
    bool reaches_entry = false;
  };
  const Past& before(Place place);
  const std::vector<std::vector<unsigned>>& predecessors(FunctionId id);

  Program& program_;
  std::map<Place, Past> pasts_;
  std::map<FunctionId, std::vector<std::vector<unsigned>>> predecessors_;
};

}  // namespace watchdog::lint
