#pragma once

#include <clang/Lex/MacroInfo.h>
#include <clang/Lex/PPCallbacks.h>
#include <llvm/ADT/SmallPtrSet.h>

#include <set>
#include <vector>

#include "parse/head.hpp"
#include "parse/parsed_unit.hpp"

namespace watchdog::lint {

/// The values that a unit compares __CUDA_ARCH__ with.
struct ArchThresholds {
  /// Tested only with >= or <.
  std::set<unsigned> from;
  /// Tested in a way that may single the value out.
  std::set<unsigned> exact;
  /// Some test asks for the features of an architecture such as sm_90a.
  bool features = false;

  /// Whether some test can tell the two apart.
  bool separate(unsigned arch, unsigned other) const;
};

/// Watches how a unit's code depends on __CUDA_ARCH__, to learn which further passes it needs.
/// A macro that is defined under a test of __CUDA_ARCH__ depends on it too.
class ArchDependence : public clang::PPCallbacks {
 public:
  ArchDependence(clang::Preprocessor& preprocessor, const SourceMap& sources, ArchThresholds& thresholds);

  /// Whether code outside device-only functions may differ when __CUDA_ARCH__ is not defined.
  bool affects_host(const ParsedUnit& unit) const;

  DependenceNotes take_notes() const;
  void resume(const DependenceNotes& notes);

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& macro, clang::SourceRange range,
                    const clang::MacroArgs* arguments) override;
  void Defined(const clang::Token& name, const clang::MacroDefinition& macro,
               clang::SourceRange range) override;
  void If(clang::SourceLocation at, clang::SourceRange condition, ConditionValueKind value) override;
  void Elif(clang::SourceLocation at, clang::SourceRange condition, ConditionValueKind value,
            clang::SourceLocation opening) override;
  void Ifdef(clang::SourceLocation at, const clang::Token& name,
             const clang::MacroDefinition& macro) override;
  void Ifndef(clang::SourceLocation at, const clang::Token& name,
              const clang::MacroDefinition& macro) override;
  void Endif(clang::SourceLocation at, clang::SourceLocation opening) override;

 private:
  bool depends(const clang::Token& name) const;
  void close_condition(clang::SourceRange condition, clang::SourceLocation opening);

  clang::Preprocessor& preprocessor_;
  const SourceMap& sources_;
  ArchThresholds& thresholds_;
  llvm::SmallPtrSet<const clang::IdentifierInfo*, 32> dependent_macros_;
  std::set<clang::SourceLocation> dependent_conditionals_;
  /// Where code, and not only directives, depends on the architecture.
  std::vector<clang::SourceLocation> dependent_code_;
  /// Of the condition being read: whether it depends, and the macros expanded in it.
  bool condition_depends_ = false;
  std::vector<const clang::MacroInfo*> condition_macros_;
};

}  // namespace watchdog::lint
