#pragma once

#include <vector>

#include "parse/source_map.hpp"

namespace clang {
class ASTContext;
class Decl;
class FunctionDecl;
}  // namespace clang

namespace watchdog::lint {

class Snapshot;

/// One pass over a translation unit, as the rules see it.
struct ParsedUnit {
  clang::ASTContext& ast;
  const SourceMap& sources;
  /// The start of each file for which `sources.has_bodies`, in the order of their inclusion.
  std::vector<clang::SourceLocation> files;
  /// What those files declare at namespace scope.
  std::vector<const clang::Decl*> declarations;
  /// Every function defined where `sources.has_bodies`: members, lambdas' call operators, template
  /// patterns and their instantiations.
  std::vector<const clang::FunctionDecl*> functions;
  /// Whether this pass shows device code as the GPU runs it. There is one such pass for each
  /// architecture that the code tells apart.
  bool device_side = false;
  /// Whether it shows host code as the CPU runs it. Where own code does not depend on __CUDA_ARCH__, one
  /// pass is both. Otherwise the host pass comes last, and device-only bodies are skipped in it.
  bool host_side = false;
  /// Clang may have been given a mended text.
  Snapshot* files_as_written = nullptr;
};

}  // namespace watchdog::lint
