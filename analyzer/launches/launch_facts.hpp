#pragma once

namespace watchdog::lint {

struct LaunchFacts {};

}  // namespace watchdog::lint
