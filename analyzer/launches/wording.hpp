// Puts a trail into words.
#pragma once

#include "launches/trails.hpp"

namespace watchdog::lint {

/// Whether the launch or wait at the trail's start is to be reported.
inline bool is_finding(const Trail& trail) { return is_loss(trail.end.outcome); }

Site describe_site(Program& program, Place launch, const Trail& trail);
Finding describe_launch(Program& program, Place launch, const Trail& trail);
Finding describe_wait(Program& program, Place wait, Place launch, const Trail& trail);

}  // namespace watchdog::lint
