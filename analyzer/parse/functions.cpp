#include "parse/functions.hpp"

#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>

namespace watchdog::lint {
namespace {

using llvm::dyn_cast;

void note_statements(const clang::Stmt* statement, llvm::DenseSet<clang::SourceLocation>& seen) {
  if (!statement) return;
  // The rules do not look into what is left of a failed expression.
  if (llvm::isa<clang::RecoveryExpr>(statement)) return;
  if (llvm::isa<clang::DeclRefExpr, clang::OverloadExpr>(statement))
    seen.insert(llvm::cast<clang::Expr>(statement)->getExprLoc());
  if (llvm::isa<clang::ForStmt, clang::WhileStmt, clang::CXXForRangeStmt>(statement))
    seen.insert(statement->getBeginLoc());
  if (const auto* loop = dyn_cast<clang::DoStmt>(statement)) seen.insert(loop->getWhileLoc());
  if (const auto* launch = dyn_cast<clang::CUDAKernelCallExpr>(statement); launch && launch->getConfig())
    seen.insert(launch->getConfig()->getBeginLoc());
  for (const clang::Stmt* child : statement->children()) note_statements(child, seen);
}

}  // namespace

void collect_functions(const clang::Decl& decl, const SourceMap& sources, FunctionSet& functions) {
  if (!sources.has_bodies(decl.getLocation())) return;
  const clang::Decl* inner = nullptr;
  if (const auto* pattern = dyn_cast<clang::TemplateDecl>(&decl)) inner = pattern->getTemplatedDecl();
  if (const auto* befriended = dyn_cast<clang::FriendDecl>(&decl)) inner = befriended->getFriendDecl();
  if (inner) return collect_functions(*inner, sources, functions);

  if (const auto* function = dyn_cast<clang::FunctionDecl>(&decl)) {
    const bool written = function->doesThisDeclarationHaveABody() && function->getBody() &&
                         !function->isDefaulted() && !function->isImplicit();
    if (!written || !functions.insert(function)) return;
  }
  if (const auto* scope = dyn_cast<clang::DeclContext>(&decl)) {
    for (const clang::Decl* member : scope->decls()) collect_functions(*member, sources, functions);
  }
}

std::optional<clang::SourceLocation> first_lost(llvm::ArrayRef<clang::SourceLocation> tokens,
                                                const ParsedUnit& unit) {
  llvm::DenseSet<clang::SourceLocation> seen;
  for (const clang::FunctionDecl* function : unit.functions) {
    if (!function->isTemplateInstantiation()) note_statements(function->getBody(), seen);
  }
  for (const clang::SourceLocation token : tokens) {
    if (!seen.contains(token)) return token;
  }
  return std::nullopt;
}

}  // namespace watchdog::lint
