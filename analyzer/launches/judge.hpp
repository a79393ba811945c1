#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "launches/mentions.hpp"
#include "model/facts.hpp"
#include "model/settings.hpp"
#include "model/unit.hpp"
#include "project/include_graph.hpp"

namespace watchdog::lint {

/// The units of a project, and what is known of each so far. The three spans run in parallel.
struct ProjectFacts {
  std::span<const Unit> units;
  std::span<const SharedFacts> facts;
  /// Nonzero for the units whose findings the user asked for.
  std::span<const char> requested;
};

/// Whether the text of a C or C++ unit may hold a launch or a wait, so that it has to be parsed.
bool may_hold_launch_sites(const Unit& unit, IncludeGraph& includes);

/// Units that were not asked for, and that can change the verdicts.
struct RelevantUnits {
  /// Not yet parsed. The verdicts are final once there are none.
  std::vector<std::size_t> unread;
  /// Parsed with errors, which may have hidden a call or a check.
  std::vector<std::size_t> flawed;
};

struct LaunchVerdicts {
  /// One site for each launch in the requested units' own files, and the findings among them.
  Verdicts verdicts;
  RelevantUnits others;
};

LaunchVerdicts judge_launches(const ProjectFacts& project, const Settings& settings, IncludeGraph& includes,
                              MentionIndex& mentions);

}  // namespace watchdog::lint
