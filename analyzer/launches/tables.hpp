#pragma once

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>

#include "launches/launch_facts.hpp"
#include "parse/source_map.hpp"

namespace clang {
class FunctionDecl;
}

namespace watchdog::lint {

/// Enters files and functions in a unit's facts, once each, and gives their indices.
class Tables {
 public:
  Tables(const SourceMap& sources, LaunchFacts& facts);

  Position position(clang::SourceLocation location);
  int callee(const clang::FunctionDecl& function);

 private:
  const SourceMap& sources_;
  LaunchFacts& facts_;
  llvm::StringMap<unsigned> files_;
  llvm::DenseMap<const clang::FunctionDecl*, int> callees_;
};

}  // namespace watchdog::lint
