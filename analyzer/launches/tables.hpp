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
  /// With `is_result`, the callee is whichever function `function` returns a pointer to.
  int callee(const clang::FunctionDecl& function, bool is_result = false);

 private:
  const SourceMap& sources_;
  LaunchFacts& facts_;
  llvm::StringMap<unsigned> files_;
  llvm::DenseMap<std::pair<const clang::FunctionDecl*, int>, int> callees_;
};

}  // namespace watchdog::lint
