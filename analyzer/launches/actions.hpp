#pragma once

#include <clang/Analysis/CFG.h>

#include <vector>

#include "launches/conditions.hpp"
#include "launches/debug_code.hpp"
#include "launches/survey.hpp"
#include "launches/tables.hpp"
#include "launches/variables.hpp"

namespace watchdog::lint {

/// What all functions of one pass share.
struct PassContext {
  const ParsedUnit& unit;
  const Survey& survey;
  DebugCode& debug;
  Tables& tables;

  /// A call that may reach those of the `targets` that matter.
  Step indirect_call(const Survey::Handovers& targets) const;
};

/// A step with the call that it stands for, if any.
struct TracedStep {
  Step step;
  const clang::Expr* call = nullptr;
};

/// Turns the elements of one function's CFG into steps, which are not yet linked.
class Actions {
 public:
  using Steps = std::vector<TracedStep>;

  Actions(const PassContext& pass, const clang::FunctionDecl& function, const clang::CFG& cfg,
          const clang::ParentMap& parents, std::vector<DebugCheck> debug_checks);

  Steps at_entry();
  Steps of(const clang::CFGElement& element);
  /// The step at which `statement` branches on `condition`.
  Step branch(const clang::Stmt& statement, const clang::Expr& condition);

  /// Whether control ends in the element, by a throw or a call that does not return.
  static bool never_returns(const clang::CFGElement& element);

  const Conditions& conditions() const { return conditions_; }
  const std::vector<Slot>& outputs() const { return variables_.outputs(); }

 private:
  void add_statement(const clang::Stmt& statement);
  void add_call(const Call& call);
  void add_own_call(const Call& call, Step step);
  void add_store(const Variables::Destination& destination, const clang::Expr* value,
                 clang::SourceLocation location);
  void add_flag_updates(const clang::ValueDecl* variable, const clang::Expr* value);
  void add_implicit_call(const clang::FunctionDecl& function, const clang::VarDecl& object);
  void add(Step step, clang::SourceLocation location, const clang::Expr* call = nullptr);
  void add_debug_use(const DebugCheck& check, std::vector<Slot> values);
  Truth exits_as_success(const Call& call) const;
  bool is_followed(const Call& call) const;

  const PassContext& pass_;
  const clang::FunctionDecl& function_;
  const clang::ParentMap& parents_;
  std::vector<DebugCheck> debug_checks_;
  Variables variables_;
  Conditions conditions_;
  Steps steps_;
};

}  // namespace watchdog::lint
