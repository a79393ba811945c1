// One view of the many AST nodes that call something.
#pragma once

#include <clang/AST/Expr.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <optional>

#include "launches/flow.hpp"

namespace watchdog::lint {

/// A call, a construction, or what Clang kept of a call that has errors.
struct Call {
  const clang::Expr* expression = nullptr;
  /// What names the function or computes its address. Null for a constructor.
  const clang::Expr* callee = nullptr;
  /// Null for a call through a pointer, and where a template or an error leaves the choice open.
  const clang::FunctionDecl* function = nullptr;
  llvm::StringRef name;
  /// The object of a member call. It is not among the arguments.
  const clang::Expr* object = nullptr;
  llvm::SmallVector<const clang::Expr*, 8> arguments;
};

std::optional<Call> as_call(const clang::Stmt& statement);

/// What the call does if it is a launch or goes to a CUDA library; otherwise `nothing`.
Action cuda_action(const Call& call, const clang::ASTContext& ast);

bool is_chevron_launch(const Call& call);

/// Whether the result only restates the argument, as with cudaGetErrorString, std::move or
/// `std::ignore =`.
bool passes_value_on(const Call& call);

/// cudaError_t, CUresult, or the status of a CUDA library.
bool is_status_type(clang::QualType type);
bool is_driver_status_type(clang::QualType type);

/// The value of an integer constant expression.
std::optional<std::int64_t> constant_value(const clang::Expr& expression, const clang::ASTContext& ast);

/// Visits `root` and all below it, parents first and in source order. The body of a lambda is a function
/// of its own, and is left out.
void for_each_statement(const clang::Stmt* root, llvm::function_ref<void(const clang::Stmt&)> visit);

}  // namespace watchdog::lint
