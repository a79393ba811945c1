// Symbolic execution of one function. All paths are followed at once: states split at a branch and are merged
// where they join, and a loop's body runs once, on new symbols for all that it writes.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <llvm/ADT/SmallPtrSet.h>

#include <map>

#include "loops/model/build.hpp"
#include "loops/model/memory.hpp"

namespace watchdog::lint {

class Executor {
 public:
  Executor(const clang::FunctionDecl& function, Callees& callees, Inlining inlining, FunctionModel& model);

  // build.cpp
  void run();
  void run_as_recursion();

 private:
  /// The result of an expression. An lvalue's term is its place.
  struct Value {
    Term term = nullptr;
    bool is_lvalue = false;
  };
  struct Operand {
    Value value;
    clang::QualType type;
  };
  struct Call {
    const clang::Expr& expression;
    const clang::FunctionDecl* callee = nullptr;
    /// The place of the object, for a member function.
    Term object = nullptr;
    llvm::SmallVector<Operand, 4> arguments;
  };
  /// The states that are waiting to go on somewhere else.
  struct Jumps {
    State broken;
    State continued;
    State returned;
    Term result = nullptr;
    std::map<const clang::LabelDecl*, State> to_labels;
    /// Counts returns and gotos.
    unsigned escapes = 0;
  };
  struct Switch {
    const clang::SwitchStmt& statement;
    Term value;
    State entry;
  };
  struct Frame {
    const clang::FunctionDecl& function;
    Frame* caller = nullptr;
    clang::SourceLocation call_site;
    Term self = nullptr;
    llvm::DenseMap<const clang::ValueDecl*, Term> places{};
    Jumps jumps;
    const Switch* open_switch = nullptr;
    llvm::SmallPtrSet<const clang::LabelDecl*, 2> loop_labels;
  };
  struct RecursiveCall {
    clang::SourceLocation location;
    Term reached;
    std::vector<Term> arguments;
  };

  // build.cpp
  void bind_inputs();
  void give_up(const char* obstacle);
  State dead() const { return {terms_.no}; }
  Term& path() { return memory_.state.path; }
  /// Goes on where `condition` holds, and returns the state where it does not.
  State branch(Term condition);
  void join(State other) { memory_.state = memory_.merge(std::move(memory_.state), std::move(other)); }
  void jump_to(State& target);

  // statements.cpp
  void execute(const clang::Stmt* statement);
  void execute_sequence(llvm::ArrayRef<const clang::Stmt*> statements);
  void execute_if(const clang::IfStmt& statement);
  void execute_switch(const clang::SwitchStmt& statement);
  Term case_matches(const clang::SwitchCase& label);
  void execute_return(const clang::ReturnStmt& statement);
  void execute_goto(const clang::GotoStmt& statement);
  void declare(const clang::VarDecl& variable);
  bool has_side_entry(const clang::Stmt* statement) const;

  // loops.cpp
  void execute_loop(const clang::Stmt& loop);
  /// Runs the loop that backward gotos make of the first statements, if any do. Returns how many it ran.
  std::size_t execute_goto_loop(llvm::ArrayRef<const clang::Stmt*> statements);
  void leave_unless(const clang::Expr* condition);
  /// `round` ends in the state that goes back to the top. Returns the record, if one was kept.
  Loop* model_loop(llvm::ArrayRef<const clang::Stmt*> text, clang::SourceLocation location,
                   llvm::function_ref<void()> round);
  void find_assigned(const clang::Stmt* statement, std::vector<Memory::Write>& written);
  void finish_record(Loop& loop, llvm::ArrayRef<Memory::Write> written);

  // expressions.cpp
  Sort sort_of(clang::QualType type) const;
  Value evaluate(const clang::Expr* expression);
  Value evaluate_to_read(const clang::Expr* expression);
  Term rvalue(const Operand& operand);
  Term rvalue(const clang::Expr* expression) {
    return rvalue({evaluate_to_read(expression), expression->getType()});
  }
  Term condition(const clang::Expr* expression);
  Term place_of(Value value);
  /// What initializing something of `type` stores: for a reference, an address.
  Term initial_value(clang::QualType type, const Operand& operand);
  Term initial_value(clang::QualType type, const clang::Expr* expression);
  Value evaluate_name(const clang::DeclRefExpr& name);
  Term place_of_variable(const clang::VarDecl& variable);
  Value evaluate_member(const clang::Expr* base, bool is_arrow, llvm::StringRef name,
                        const clang::FieldDecl* field);
  Term key_of(const clang::FieldDecl& field);
  Value evaluate_subscript(const Operand& base, Term index);
  Value evaluate_choice(const clang::AbstractConditionalOperator& choice, bool is_only_read);
  Term evaluate_list(const clang::InitListExpr& list);
  Term evaluate_lambda(const clang::LambdaExpr& lambda);
  Term fold(const clang::Expr& expression);
  Term constant(const clang::APValue& value, clang::QualType type);
  Term unknown(const clang::Expr& expression);
  Term template_value(const clang::Expr& expression);

  // operators.cpp
  Value evaluate_cast(const clang::CastExpr& cast);
  Term convert(Term value, clang::QualType from, clang::QualType to);
  Value evaluate_unary(clang::UnaryOperatorKind op, const clang::Expr* operand, clang::QualType type);
  Value evaluate_binary(clang::BinaryOperatorKind op, const clang::Expr* left, const clang::Expr* right,
                        const clang::Expr& whole);
  Term arithmetic(clang::BinaryOperatorKind op, Term left, Term right, clang::QualType type);
  Term compare(clang::BinaryOperatorKind op, Term left, Term right);
  Term bitwise(Op op, Term left, Term right, Range type);
  void assign(Term place, Term value, const clang::Expr& target);

  // calls.cpp
  Value evaluate_call(const clang::CallExpr& call);
  std::optional<Value> evaluate_as_builtin(const clang::CXXOperatorCallExpr& call);
  Term evaluate_construction(const clang::CXXConstructExpr& construction);
  Value perform(const Call& call);
  bool should_inline(const clang::FunctionDecl& callee);
  bool is_on_stack(const clang::FunctionDecl& callee) const;
  Value run_inline(const Call& call);
  void bind_captures(const clang::CXXRecordDecl& closure, Term object);
  void initialize_members(const clang::CXXConstructorDecl& constructor, Term object);
  Value run_opaque(const Call& call);
  bool spoil_arguments(const Call& call);
  void spoil_writes_of(const clang::FunctionDecl& function);
  Value as_result(Term term, const Call& call);

  // intrinsics.cpp
  Term launch_variable(llvm::StringRef name);
  std::optional<Value> run_intrinsic(const Call& call);
  Term run_group_query(const Call& call);
  Term run_integer_function(llvm::StringRef name, llvm::ArrayRef<Term> args, Sort sort);
  Term run_exchange(const Call& call);
  Term read_clock();
  void execute_asm(const clang::GCCAsmStmt& statement);

  clang::ASTContext& ast_;
  Callees& callees_;
  Inlining inlining_;
  FunctionModel& model_;
  Terms& terms_;
  Memory memory_;
  Frame root_;
  Frame* frame_ = &root_;
  /// The innermost loop being run.
  Loop* loop_ = nullptr;
  /// Inner loops are run only to learn what they write, and leave no record.
  bool sketching_ = false;
  unsigned sketched_ = 0;
  unsigned steps_ = 0;
  unsigned errors_ = 0;
  unsigned unknown_calls_ = 0;
  Term clock_ = nullptr;
  llvm::DenseMap<const clang::Decl*, Term> outer_places_;
  llvm::StringMap<Term> named_inputs_;
  /// Set while a recursion is modelled.
  std::optional<std::vector<RecursiveCall>> recursive_calls_;
};

}  // namespace watchdog::lint
