// Puts a trail into words.
#pragma once

#include "launches/trails.hpp"

namespace watchdog::lint {

Site describe_site(Program& program, Place launch, const Trail& trail);
Finding describe_launch(Program& program, Place launch, const Trail& trail);
Finding describe_wait(Program& program, Place wait, Place launch, const Trail& trail);

}  // namespace watchdog::lint
