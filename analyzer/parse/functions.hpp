#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SetVector.h>

#include <optional>

#include "parse/parsed_unit.hpp"

namespace clang {
class Decl;
}

namespace watchdog::lint {

using FunctionSet = llvm::SetVector<const clang::FunctionDecl*>;

/// Adds the functions defined in `decl`, at any depth, where `sources.has_bodies`.
void collect_functions(const clang::Decl& decl, const SourceMap& sources, FunctionSet& functions);

/// The first of `tokens` (loop keywords, "<<<" and names) that is in no statement of the unit's functions.
std::optional<clang::SourceLocation> first_lost(llvm::ArrayRef<clang::SourceLocation> tokens,
                                                const ParsedUnit& unit);

}  // namespace watchdog::lint
