#include "launches/lower.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/StmtCXX.h>

#include "launches/simplify.hpp"

namespace watchdog::lint {
namespace {

using namespace clang;

std::unique_ptr<CFG> build_cfg(const FunctionDecl& function, ASTContext& ast) {
  // Clang builds no CFG for a range-for whose range depends on a template parameter, because the loop has
  // no iterators and no test yet. The range stands in for them meanwhile.
  SmallVector<CXXForRangeStmt*> unfinished;
  for_each_statement(function.getBody(), [&](const Stmt& statement) {
    if (const auto* loop = dyn_cast<CXXForRangeStmt>(&statement); loop && !loop->getBeginStmt())
      unfinished.push_back(const_cast<CXXForRangeStmt*>(loop));
  });
  const auto complete = [](CXXForRangeStmt& loop, Stmt* iterators, Expr* test) {
    loop.setBeginStmt(iterators);
    loop.setEndStmt(iterators);
    loop.setCond(test);
    loop.setInc(test);
  };
  for (CXXForRangeStmt* loop : unfinished) complete(*loop, loop->getRangeStmt(), loop->getRangeInit());

  CFG::BuildOptions options;
  options.AddInitializers = options.AddImplicitDtors = true;
  for (const Stmt::StmtClass kind : {Stmt::BinaryOperatorClass, Stmt::CompoundAssignOperatorClass,
                                     Stmt::UnaryOperatorClass, Stmt::RecoveryExprClass})
    options.setAlwaysAdd(kind);
  std::unique_ptr<CFG> cfg = CFG::buildCFG(&function, function.getBody(), &ast, options);
  for (CXXForRangeStmt* loop : unfinished) complete(*loop, nullptr, nullptr);
  return cfg;
}

/// For a body that has no CFG: its launches, each of which may be the last thing that it does.
std::unique_ptr<CFG> launches_alone(const FunctionDecl& function, const Survey& survey) {
  auto cfg = std::make_unique<CFG>();
  CFGBlock* exit = cfg->createBlock();
  CFGBlock* entry = cfg->createBlock();
  cfg->setEntry(entry);
  entry->addSuccessor({exit, true}, cfg->getBumpVectorContext());
  for_each_statement(function.getBody(), [&](const Stmt& statement) {
    const std::optional<Call> call = as_call(statement);
    if (call && Step{.action = survey.action_of(*call)}.is_launch())
      entry->appendStmt(const_cast<Stmt*>(&statement), cfg->getBumpVectorContext());
  });
  return cfg;
}

/// An `if` whose condition is a constant in this build, and another constant in the other build.
const IfStmt* build_switch(const CFGBlock& block, const PassContext& pass) {
  const auto* choice = dyn_cast_or_null<IfStmt>(block.getTerminatorStmt());
  const bool is_constant = choice && choice->getCond() && constant_value(*choice->getCond(), pass.unit.ast);
  return is_constant && pass.debug.depends_on_build(choice->getCond()->getSourceRange()) ? choice : nullptr;
}

/// Of `a && b`, each operand has a block of its own.
const Expr* deciding_condition(const CFGBlock& block) {
  const auto* condition = dyn_cast_or_null<Expr>(block.getTerminatorCondition());
  const auto* chain = dyn_cast_or_null<BinaryOperator>(condition);
  return chain && chain->isLogicalOp() && block.getLastCondition() ? block.getLastCondition() : condition;
}

bool is_whole_test_of_for(const CFGBlock& block) {
  const Stmt* loop = block.getTerminatorStmt();
  return isa_and_nonnull<ForStmt, CXXForRangeStmt>(loop) && block.getTerminatorCondition() &&
         llvm::any_of(block.preds(),
                      [&](const CFGBlock* before) { return before && before->getLoopTarget() == loop; });
}

class Linker {
 public:
  Linker(const PassContext& pass, const CFG& cfg, Actions& actions)
      : pass_(pass), cfg_(cfg), actions_(actions), blocks_(cfg.getNumBlockIDs()) {}

  Flow link(const Stmt& body) {
    add({{.at = pass_.tables.position(body.getBeginLoc())}});
    add({{.at = pass_.tables.position(body.getEndLoc())}});
    const unsigned entered = append(entry_step, actions_.at_entry());
    // Clang numbers blocks from the end of the function; results get their slots before they are used.
    for (const CFGBlock* block : llvm::reverse(cfg_)) {
      blocks_[block->getBlockID()] = add_steps(*block);
      if (is_whole_test_of_for(*block)) first_tests_[block] = add_steps(*block);
    }
    flow_.steps[entered].next = {{blocks_[cfg_.getEntry().getBlockID()].first}};
    for (const CFGBlock* block : cfg_) add_edges(*block, blocks_[block->getBlockID()], false);
    for (const auto& [block, steps] : first_tests_) add_edges(*block, steps, true);
    flow_.outputs = actions_.outputs();
    flow_.switches = actions_.conditions().switches();
    return std::move(flow_);
  }

 private:
  struct Block {
    unsigned first = 0;
    unsigned last = 0;
    bool returns = true;
  };

  unsigned add(TracedStep traced) {
    flow_.steps.push_back(std::move(traced.step));
    flow_.calls.push_back(traced.call);
    return static_cast<unsigned>(flow_.steps.size() - 1);
  }

  unsigned append(unsigned last, Actions::Steps steps) {
    for (TracedStep& step : steps) {
      const unsigned added = add(std::move(step));
      flow_.steps[std::exchange(last, added)].next = {{added}};
    }
    return last;
  }

  Block add_steps(const CFGBlock& block) {
    Block steps;
    steps.first = steps.last = &block == &cfg_.getExit() ? exit_step : add({});
    for (const CFGElement& element : block) {
      steps.last = append(steps.last, actions_.of(element));
      steps.returns &= !Actions::never_returns(element);
    }
    steps.returns &= !block.hasNoReturnElement();
    if (const Stmt* loop = block.getLoopTarget(); loop && !is_single_round(*loop))
      steps.last = append(steps.last,
                          {{{.action = Action::repeat, .at = pass_.tables.position(loop->getBeginLoc())}}});
    return steps;
  }

  bool is_single_round(const Stmt& loop) const {
    const auto* body = dyn_cast<DoStmt>(&loop);
    return body && constant_value(*body->getCond(), pass_.unit.ast) == 0;
  }

  void add_edges(const CFGBlock& block, const Block& steps, bool is_first_test) {
    if (!steps.returns || steps.last == exit_step) return;
    const Stmt* terminator = block.getTerminatorStmt();
    const Expr* condition = deciding_condition(block);
    Step branch = condition ? actions_.branch(*terminator, *condition) : Step{};
    if (!condition || isa<SwitchStmt>(terminator)) {
      for (const CFGBlock* next : block.succs())
        if (next) branch.next.push_back({target(block, *next)});
      append(steps.last, {{std::move(branch)}});
      return;
    }

    const auto* counted = is_first_test ? dyn_cast<ForStmt>(terminator) : nullptr;
    const Conditions& conditions = actions_.conditions();
    const Conditions::Test test =
        counted ? conditions.first_test_of(*counted) : conditions.test_of(*condition);
    const Truth failure = failure_outcome(*condition, pass_.unit.ast);
    const bool keeps_dead_edge = build_switch(block, pass_) != nullptr;
    branch.flag = test.flag;
    for (const auto& [outcome, edge] : llvm::zip(std::array{Truth::yes, Truth::no}, block.succs())) {
      const CFGBlock* next =
          edge.isReachable() || !keeps_dead_edge ? edge : edge.getPossiblyUnreachableBlock();
      if (!next || test.constant == opposite(outcome)) continue;
      branch.next.push_back({.to = target(block, *next),
                             .when = test.negated ? opposite(outcome) : outcome,
                             .on_failure = outcome == failure,
                             .skips_loop = is_first_test && outcome == Truth::no});
    }
    append(steps.last, {{std::move(branch)}});
  }

  /// Where an edge leads. A `for` loop is entered through a copy of its test, of which more is known.
  unsigned target(const CFGBlock& from, const CFGBlock& to) {
    const auto first_test = first_tests_.find(&to);
    const bool enters = first_test != first_tests_.end() && from.getLoopTarget() != to.getTerminatorStmt();
    return (enters ? first_test->second : blocks_[to.getBlockID()]).first;
  }

  const PassContext& pass_;
  const CFG& cfg_;
  Actions& actions_;
  std::vector<Block> blocks_;
  llvm::MapVector<const CFGBlock*, Block> first_tests_;
  Flow flow_;
};

}  // namespace

Flow lower(const PassContext& pass, const FunctionDecl& function, const ParentMap& parents,
           std::vector<DebugCheck> debug_checks) {
  std::unique_ptr<CFG> cfg = build_cfg(function, pass.unit.ast);
  if (!cfg) cfg = launches_alone(function, pass.survey);
  const Stmt& body = *function.getBody();
  for (const CFGBlock* block : *cfg)
    if (const IfStmt* choice = build_switch(*block, pass))
      debug_checks.push_back(pass.debug.as_check(choice->getSourceRange(), body.getSourceRange()));

  Actions actions(pass, function, *cfg, parents, std::move(debug_checks));
  Flow flow = Linker(pass, *cfg, actions).link(body);
  std::vector<const Expr*> calls;
  for (const unsigned kept : simplify(flow.steps, function.getNumParams())) calls.push_back(flow.calls[kept]);
  flow.calls = std::move(calls);
  return flow;
}

}  // namespace watchdog::lint
