#pragma once

#include <clang/AST/ParentMap.h>

#include "fix/fix_facts.hpp"
#include "launches/calls.hpp"

namespace watchdog::lint {

/// The whole expression that holds a call or, if a macro writes it, the statement that the macro makes.
const clang::Stmt& statement_around(const clang::Expr& call, const clang::ParentMap& parents,
                                    const clang::SourceManager& manager);

/// Finds where a check can follow or wrap a launch or a wait. Leaves the file and the idioms unset.
FixPlace place_check(const Call& call, const clang::ParentMap& parents, const clang::ASTContext& ast);

}  // namespace watchdog::lint
