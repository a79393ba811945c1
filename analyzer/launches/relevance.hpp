// Tells which of the units that were not asked for can change the verdicts on those that were.
#pragma once

#include <llvm/ADT/StringMap.h>

#include "launches/program.hpp"

namespace watchdog::lint {

/// The requested source files that have sites, each with its unit. Another unit that includes one of them has
/// copies of those.
llvm::StringMap<std::size_t> sources_with_sites(const ProjectFacts& project);

/// For the questions that `program` has been asked so far.
RelevantUnits find_relevant_units(const ProjectFacts& project, const Program& program, IncludeGraph& includes,
                                  MentionIndex& mentions);

}  // namespace watchdog::lint
