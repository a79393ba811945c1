// A quick first look at a unit: who calls whom, and which functions are worth a flow graph.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <vector>

#include "launches/callables.hpp"
#include "parse/parsed_unit.hpp"

namespace watchdog::lint {

/// All functions here are canonical declarations.
class Survey {
 public:
  /// Where a function becomes a value.
  struct Handover {
    const clang::FunctionDecl* function;
    clang::SourceLocation location;
    /// The value is not `function` but whichever function that returns.
    bool is_result = false;
  };
  using Handovers = std::vector<Handover>;

  explicit Survey(const ParsedUnit& unit);

  /// The definitions that this pass shows as they run.
  const std::vector<const clang::FunctionDecl*>& definitions() const { return definitions_; }

  /// Like cuda_action, but a function that the project defines is judged by its body.
  Action action_of(const Call& call) const;

  /// Whether calling the function can affect a status: it has to do with CUDA or may end the program,
  /// or it is defined elsewhere and so might.
  bool matters(const clang::FunctionDecl& function) const;
  /// Whether some of these device functions matter, or could by way of a function pointer.
  bool needs_any_of(llvm::ArrayRef<const clang::FunctionDecl*> functions) const;
  /// Makes a function matter, and with it all its callers.
  void include(const clang::FunctionDecl& function);

  /// The names of the functions that may read the last-error status.
  llvm::StringSet<> readers() const;

  /// What a call may reach through a function pointer, a std::function, a standard algorithm or
  /// std::make_unique.
  Handovers indirect_targets(const Call& call) const;
  /// The functions of which `function` may return one.
  Handovers returned_by(const clang::FunctionDecl& function) const;

  /// The written destructors that run for an object: its own, and those of its members and bases.
  Functions destructors_of(clang::QualType type) const;

  /// Where functions are handed to code that is out of sight.
  const Handovers& escapes() const { return escapes_; }

  /// Whether any code may read a member, or a variable that is static or shared with a lambda.
  bool may_be_read(const clang::ValueDecl& storage) const;

 private:
  void look_at(const clang::Stmt* code, const clang::FunctionDecl* function);
  void look_at_call(const Call& call, const clang::FunctionDecl* caller);
  void look_at_initializers(const clang::Decl& decl);
  void link_indirect_calls();
  bool is_defined_here(const clang::FunctionDecl& function) const;
  void add_callers(llvm::DenseSet<const clang::FunctionDecl*>& set,
                   const clang::FunctionDecl& function) const;

  const ParsedUnit& unit_;
  std::vector<const clang::FunctionDecl*> definitions_;
  llvm::DenseSet<const clang::FunctionDecl*> defined_;
  llvm::DenseMap<const clang::FunctionDecl*, Functions> callers_;
  Functions seeds_;
  Functions direct_readers_;
  llvm::DenseSet<const clang::FunctionDecl*> mattering_;
  /// Expressions that are called or assigned to, and so neither take an address nor read a value.
  llvm::DenseSet<const clang::Expr*> accounted_for_;
  llvm::DenseSet<const clang::Decl*> read_storage_;
  /// By signature: the functions whose address is taken, and those that call or return such an address.
  llvm::MapVector<const clang::Type*, Handovers> addresses_;
  llvm::DenseMap<const clang::Type*, Functions> indirect_callers_;
  Handovers escapes_;
};

}  // namespace watchdog::lint
