#pragma once

#include <set>
#include <vector>

#include "launches/trails.hpp"

namespace watchdog::lint {

struct DroppedWait {
  Place wait;
  /// A launch that it waits for.
  Place launch;
  /// From the wait to where the timeout is lost.
  Trail trail;
};

/// Of the waits whose status is `dropped`, those that are the first after a checked launch and lose its
/// timeout, once for each location. After a launch that is not checked, the launch is what gets reported.
std::vector<DroppedWait> find_dropped_waits(Program& program, Paths& paths, const std::set<Place>& dropped);

}  // namespace watchdog::lint
