#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <vector>

#include "launches/calls.hpp"

namespace watchdog::lint {

/// Gives slots to one function's variables and call results, and tells which ones an expression draws on.
class Variables {
 public:
  /// What an assignment writes to.
  struct Destination {
    /// Unset for storage that outlives the function or has other names.
    Slot slot = no_slot;
    /// A member or an element: the rest keeps what it holds.
    bool is_part = false;
    /// The variable or member that is named, if any.
    const clang::ValueDecl* storage = nullptr;
  };

  explicit Variables(const clang::FunctionDecl& function);

  /// Unset for a variable that is static, or shared with a lambda.
  Slot slot_of(const clang::ValueDecl& variable);
  Slot result_of(const clang::Expr& call);

  /// The slots from which the expression's value is computed.
  std::vector<Slot> values_of(const clang::Expr* expression);

  Destination destination_of(const clang::Expr& expression);
  /// The variable that a callee can write through an argument, given as a reference or a pointer.
  Slot written_through(const clang::Expr& argument, clang::QualType parameter);

  /// The parameters that have been a destination through a pointer or a reference.
  const std::vector<Slot>& outputs() const { return outputs_; }
  /// Empty for a call's result.
  llvm::StringRef name_of(Slot slot) const { return names_.lookup(slot); }

 private:
  Destination locate(const clang::Expr& expression, bool dereferenced);

  const clang::FunctionDecl& function_;
  llvm::DenseSet<const clang::ValueDecl*> captured_;
  llvm::DenseMap<const clang::ValueDecl*, Slot> variables_;
  llvm::DenseMap<const clang::Expr*, Slot> results_;
  llvm::DenseMap<Slot, llvm::StringRef> names_;
  std::vector<Slot> outputs_;
};

}  // namespace watchdog::lint
