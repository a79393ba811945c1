// What a function's branch conditions say about which paths can happen.
#pragma once

#include <clang/Analysis/CFG.h>
#include <llvm/ADT/FoldingSet.h>

#include <map>
#include <vector>

#include "launches/calls.hpp"

namespace clang {
class ParentMap;
}

namespace watchdog::lint {

/// The outcome of the condition that means that a CUDA call has failed, if it tests a status.
Truth failure_outcome(const clang::Expr& condition, const clang::ASTContext& ast);

Truth opposite(Truth truth);

/// Chooses the conditions that become flags, and says what sets them.
class Conditions {
 public:
  /// A condition in terms of the flags: a constant, or a flag that may be negated, or neither.
  struct Test {
    int flag = none;
    bool negated = false;
    Truth constant = Truth::unknown;
  };

  /// `is_followed` tells which calls become steps, and so set `result_flag`.
  Conditions(const clang::FunctionDecl& function, const clang::CFG& cfg, const clang::ParentMap& parents,
             std::function<bool(const Call&)> is_followed);

  Test test_of(const clang::Expr& condition) const;

  const std::vector<Switch>& switches() const { return switches_; }

  /// The test that `for (i = 0; i < n; ...)` makes before its first round, which is `0 < n`.
  Test first_test_of(const clang::ForStmt& loop) const;

  /// The steps that bring the flags up to date when a variable takes a value, which may be unknown.
  std::vector<Step> on_write(const clang::ValueDecl& variable, const clang::Expr* value) const;

  /// The step that gives a flag the value of an expression.
  Step set(int flag, const clang::Expr* value) const;

 private:
  /// A condition over constants and variables that only plain assignments change.
  struct Term {
    llvm::FoldingSetNodeID id;
    llvm::SmallVector<const clang::ValueDecl*, 2> variables;
    bool is_variable = false;
  };
  std::optional<Term> term_of(const clang::Expr& expression) const;
  std::optional<Term> first_term_of(const clang::ForStmt& loop) const;
  std::optional<std::int64_t> value_of(const clang::Expr& expression) const;
  int flag_of(const std::optional<Term>& term) const;
  void add_switch(const clang::Expr& condition, const clang::FunctionDecl& function);
  void find_writes(const clang::Stmt* body, const clang::ParentMap& parents);

  const clang::ASTContext& ast_;
  std::function<bool(const Call&)> is_followed_;
  llvm::DenseSet<const clang::ValueDecl*> written_;
  llvm::DenseSet<const clang::ValueDecl*> aliased_;
  std::map<int, Term> flags_;
  std::vector<Switch> switches_;
};

}  // namespace watchdog::lint
