#pragma once

#include <llvm/ADT/ArrayRef.h>

#include "launches/launch_facts.hpp"
#include "parse/parsed_unit.hpp"

namespace clang {
class Preprocessor;
}

namespace watchdog::lint {

/// Whether the launch rules need some of the unit's device `functions`. Where a pointer to one that they need
/// is passed around, they need all.
bool bear_on_launches(llvm::ArrayRef<const clang::FunctionDecl*> functions, ParsedUnit unit);

/// Adds this pass's facts to those of the unit's earlier passes.
void collect_launches(const ParsedUnit& unit, clang::Preprocessor& preprocessor, LaunchFacts& facts);

}  // namespace watchdog::lint
