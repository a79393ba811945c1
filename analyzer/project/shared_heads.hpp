// Finds the headers that many units begin with, so that they are parsed once for all of them.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <map>

#include "parse/head_text.hpp"
#include "project/include_graph.hpp"

namespace watchdog::lint {

/// A head for each unit that has one in common with enough others to pay within one run.
std::map<const Unit*, HeadText> plan_shared_heads(llvm::ArrayRef<const Unit*> units, IncludeGraph& includes);

/// The shared head with these directives, if the unit begins with them.
std::optional<HeadText> find_shared_head(const Unit& unit, llvm::StringRef directives,
                                         IncludeGraph& includes);

}  // namespace watchdog::lint
