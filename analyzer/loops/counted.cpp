#include "loops/counted.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>

namespace watchdog::lint {
namespace {

using namespace clang;

/// Small enough that no sum of two overflows an int.
constexpr std::int64_t max_constant = std::int64_t{1} << 29;

const ValueDecl* named_by(const Expr* expression) {
  const auto* name = dyn_cast<DeclRefExpr>(expression->IgnoreParenImpCasts());
  return name ? name->getDecl() : nullptr;
}

class Finder {
 public:
  explicit Finder(const ASTContext& ast) : ast_(ast) {}

  llvm::DenseSet<SourceLocation> find(const Stmt* body) {
    visit(body);
    llvm::DenseSet<SourceLocation> loops;
    for (const auto& [counter, loop] : counters_) {
      if (!has_labels_) loops.insert(loop);
    }
    return loops;
  }

 private:
  bool is_constant(const Expr* expression, std::int64_t least) const {
    Expr::EvalResult result;
    if (!expression || expression->isValueDependent() || !expression->EvaluateAsInt(result, ast_))
      return false;
    const std::optional<std::int64_t> value = result.Val.getInt().tryExtValue();
    return value && least <= *value && *value <= max_constant;
  }

  bool steps_up(const Expr* step, const VarDecl* counter) const {
    if (const auto* unary = dyn_cast_or_null<UnaryOperator>(step))
      return unary->isIncrementOp() && named_by(unary->getSubExpr()) == counter;
    const auto* binary = dyn_cast_or_null<BinaryOperator>(step);
    return binary && binary->getOpcode() == BO_AddAssign && named_by(binary->getLHS()) == counter &&
           is_constant(binary->getRHS(), 1);
  }

  const VarDecl* counter_of(const ForStmt& loop) const {
    const auto* start = dyn_cast_or_null<DeclStmt>(loop.getInit());
    const auto* counter =
        start && start->isSingleDecl() ? dyn_cast<VarDecl>(start->getSingleDecl()) : nullptr;
    const auto* test = dyn_cast_or_null<BinaryOperator>(loop.getCond());
    if (!counter || !test || !counter->hasLocalStorage() || counter->hasAttrs()) return nullptr;
    const QualType type = counter->getType();
    const bool counts = type->isIntegerType() && !type.isVolatileQualified() &&
                        ast_.getIntWidth(type) >= 32 &&
                        (test->getOpcode() == BO_LT || test->getOpcode() == BO_LE) &&
                        named_by(test->getLHS()) == counter && is_constant(counter->getInit(), 0) &&
                        is_constant(test->getRHS(), 0) && steps_up(loop.getInc(), counter);
    return counts ? counter : nullptr;
  }

  void visit(const Stmt* statement) {
    if (!statement) return;
    // A jump can enter a loop from the side, or go round it.
    has_labels_ |= isa<LabelStmt>(statement) || (isa<SwitchCase>(statement) && loops_since_switch_ > 0);
    if (const auto* read = dyn_cast<ImplicitCastExpr>(statement);
        read && read->getCastKind() == CK_LValueToRValue &&
        isa<DeclRefExpr>(read->getSubExpr()->IgnoreParens()))
      return;
    if (const auto* name = dyn_cast<DeclRefExpr>(statement)) counters_.erase(name->getDecl());
    const auto* loop = dyn_cast<ForStmt>(statement);
    const unsigned outer = loops_since_switch_;
    loops_since_switch_ = isa<SwitchStmt>(statement) ? 0 : outer + (loop ? 1 : 0);
    if (const VarDecl* counter = loop ? counter_of(*loop) : nullptr) {
      counters_[counter] = loop->getBeginLoc();
      visit(loop->getBody());
    } else {
      for (const Stmt* child : statement->children()) visit(child);
    }
    loops_since_switch_ = outer;
  }

  const ASTContext& ast_;
  llvm::DenseMap<const ValueDecl*, SourceLocation> counters_;
  unsigned loops_since_switch_ = 0;
  bool has_labels_ = false;
};

}  // namespace

llvm::DenseSet<SourceLocation> constant_loops(const FunctionDecl& function) {
  return Finder(function.getASTContext()).find(function.getBody());
}

}  // namespace watchdog::lint
