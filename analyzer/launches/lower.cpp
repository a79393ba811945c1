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

class Linker {
 public:
  Linker(const PassContext& pass, const CFG& cfg, Actions& actions)
      : pass_(pass), cfg_(cfg), actions_(actions), blocks_(cfg.getNumBlockIDs()) {}

  Flow link(const Stmt& body) {
    add({{.at = pass_.tables.position(body.getBeginLoc())}});
    add({{.at = pass_.tables.position(body.getEndLoc())}});
    const unsigned entered = append(entry_step, actions_.at_entry());
    // Clang numbers blocks from the end of the function; results get their slots before they are used.
    for (const CFGBlock* block : llvm::reverse(cfg_)) add_block(*block);
    flow_.steps[entered].next = {{blocks_[cfg_.getEntry().getBlockID()].first}};
    for (const CFGBlock* block : cfg_) add_edges(*block);
    flow_.outputs = actions_.outputs();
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

  void add_block(const CFGBlock& block) {
    Block& steps = blocks_[block.getBlockID()];
    steps.first = steps.last = &block == &cfg_.getExit() ? exit_step : add({});
    for (const CFGElement& element : block) {
      steps.last = append(steps.last, actions_.of(element));
      steps.returns &= !Actions::never_returns(element);
    }
    steps.returns &= !block.hasNoReturnElement();
    if (const Stmt* loop = block.getLoopTarget(); loop && !is_single_round(*loop))
      steps.last = append(steps.last,
                          {{{.action = Action::repeat, .at = pass_.tables.position(loop->getBeginLoc())}}});
  }

  bool is_single_round(const Stmt& loop) const {
    const auto* body = dyn_cast<DoStmt>(&loop);
    return body && constant_value(*body->getCond(), pass_.unit.ast) == 0;
  }

  void add_edges(const CFGBlock& block) {
    const Block& steps = blocks_[block.getBlockID()];
    if (!steps.returns || steps.last == exit_step) return;
    const Stmt* terminator = block.getTerminatorStmt();
    const auto* condition = dyn_cast_or_null<Expr>(block.getTerminatorCondition());
    if (const Expr* last = block.getLastCondition(); condition && last && isa<BinaryOperator>(condition))
      if (cast<BinaryOperator>(condition)->isLogicalOp()) condition = last;

    Step branch = condition ? actions_.branch(*terminator, *condition) : Step{};
    const bool is_two_way = condition && !isa<SwitchStmt>(terminator);
    const bool differs_by_build = build_switch(block, pass_) != nullptr;
    if (is_two_way) {
      choose(branch, block, actions_.conditions().test_of(*condition), differs_by_build);
      const Truth failure = failure_outcome(*condition, pass_.unit.ast);
      if (branch.next.size() == 2 && failure != Truth::unknown)
        branch.next[failure == Truth::yes ? 0 : 1].on_failure = true;
    } else {
      for (const CFGBlock* next : block.succs())
        if (next) branch.next.push_back({target(block, *next)});
    }
    append(steps.last, {{std::move(branch)}});
  }

  /// Gives a step the true and the false edge of a block.
  void choose(Step& step, const CFGBlock& block, const Conditions::Test& test, bool keep_dead_edges) {
    step.flag = test.flag;
    Truth outcome = Truth::yes;
    for (const CFGBlock::AdjacentBlock& edge : block.succs()) {
      const CFGBlock* next =
          edge.isReachable() || !keep_dead_edges ? edge : edge.getPossiblyUnreachableBlock();
      if (next && test.constant != opposite(outcome))
        step.next.push_back({target(block, *next), test.negated ? opposite(outcome) : outcome});
      outcome = Truth::no;
    }
  }

  /// Where an edge leads. A `for` loop is entered through a copy of its test that knows the counter's start.
  unsigned target(const CFGBlock& from, const CFGBlock& to) {
    const Block& steps = blocks_[to.getBlockID()];
    const auto* loop = dyn_cast_or_null<ForStmt>(to.getTerminatorStmt());
    if (!loop || from.getLoopTarget() == loop || steps.first != steps.last) return steps.first;
    const Conditions::Test test = actions_.conditions().first_test_of(*loop);
    if (test.flag == none && test.constant == Truth::unknown) return steps.first;
    Step first{.at = pass_.tables.position(loop->getBeginLoc())};
    choose(first, to, test, false);
    return add({std::move(first)});
  }

  const PassContext& pass_;
  const CFG& cfg_;
  Actions& actions_;
  std::vector<Block> blocks_;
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
