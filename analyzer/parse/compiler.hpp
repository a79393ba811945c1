// Sets Clang up to read a unit as its own compiler would.
#pragma once

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>

#include <memory>

#include "cache/trace.hpp"
#include "model/unit.hpp"
#include "parse/source_files.hpp"

namespace watchdog::lint {

/// The options for a pass with __CUDA_ARCH__ as `arch`, or undefined if that is 0. No prelude is included.
/// Null if Clang rejects the unit's flags.
std::shared_ptr<clang::CompilerInvocation> make_invocation(const Unit& unit, unsigned arch);

/// Includes the prelude of the unit's dialect, if it has one, ahead of everything else.
void include_prelude(clang::CompilerInvocation& invocation, const Unit& unit);

/// Has Clang read `text` for the source file.
void replace_source(clang::CompilerInvocation& invocation, llvm::StringRef text);

struct MemoryFiles {
  /// A precompiled header, which is read first.
  llvm::StringRef precompiled;
  /// The text of the file "headers". A NUL has to follow it.
  llvm::StringRef headers = "";
  /// A second precompiled header, built on the first.
  llvm::StringRef head;
  Amendments amendments;
};

/// Runs `action` on the files of `trace`.
void run_compiler(std::shared_ptr<clang::CompilerInvocation> invocation, clang::FrontendAction& action,
                  clang::DiagnosticConsumer& errors, Trace& trace, const MemoryFiles& extra);

/// The base of every action: completes the nvcc dialect, which flags alone cannot select.
class DialectAction : public clang::ASTFrontendAction {
 public:
  explicit DialectAction(const Unit& unit) : unit(unit) {}

 protected:
  void ExecuteAction() override;
  const Unit& unit;
};

}  // namespace watchdog::lint
