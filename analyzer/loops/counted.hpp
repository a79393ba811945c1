#pragma once

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/DenseSet.h>

namespace clang {
class FunctionDecl;
}

namespace watchdog::lint {

/// The loops of the form `for (int i = 0; i < 64; i += 8)`, in which all three numbers are constants and the
/// body only reads the counter. Templates make them by the thousand, and they need no model of the function.
llvm::DenseSet<clang::SourceLocation> constant_loops(const clang::FunctionDecl& function);

}  // namespace watchdog::lint
