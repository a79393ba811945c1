#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SetVector.h>

#include <deque>
#include <vector>

#include "parse/source_map.hpp"

namespace clang {
class Expr;
class FunctionDecl;
class Stmt;
class VarDecl;
}  // namespace clang

namespace watchdog::lint {

/// The function that a call or a construction runs: its definition, if there is one. In a template that is
/// not instantiated, the only candidate. Null if it is not known.
const clang::FunctionDecl* callee_of(const clang::Expr& call);

/// What a function's own text shows. Lambdas inside it count as other functions.
struct Outline {
  unsigned size = 0;
  /// The keywords of its loops, and its backward gotos.
  std::vector<clang::SourceLocation> loops;
  llvm::SetVector<const clang::FunctionDecl*> callees;
  /// It reads volatile memory, or holds inline PTX or an indirect call.
  bool is_erratic = false;
  /// The global variables, and those of the function around a lambda, that it may write.
  llvm::SetVector<const clang::VarDecl*> writes;
};

/// Outlines of a unit's functions, each made once.
class Callees {
 public:
  explicit Callees(const SourceMap& sources) : sources_(sources) {}

  const Outline& outline(const clang::FunctionDecl& function);

  /// Whether it is declared by the toolkit, the C++ library or the compiler.
  bool is_library(const clang::FunctionDecl& function) const;

  /// `function` and all that it may call.
  const llvm::SetVector<const clang::FunctionDecl*>& reachable_from(const clang::FunctionDecl& function);

  /// Adds all that the `functions` may call.
  void add_callees(llvm::SetVector<const clang::FunctionDecl*>& functions);

  /// Whether two calls with the same arguments give the same result.
  bool is_steady(const clang::FunctionDecl& function);

 private:
  const SourceMap& sources_;
  llvm::DenseMap<const clang::FunctionDecl*, std::unique_ptr<Outline>> outlines_;
  llvm::DenseMap<const clang::FunctionDecl*, std::unique_ptr<llvm::SetVector<const clang::FunctionDecl*>>>
      reachable_;
};

/// The variable that an lvalue is, or is a part of, without going through a pointer.
const clang::VarDecl* variable_behind(const clang::Expr& lvalue);

/// The operand that a statement assigns to, increments or decrements, if any.
const clang::Expr* operand_written(const clang::Stmt& statement);

}  // namespace watchdog::lint
