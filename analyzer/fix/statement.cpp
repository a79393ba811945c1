#include "fix/statement.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

#include "fix/layout.hpp"

namespace watchdog::lint {
namespace {

using namespace clang;

/// The header of `parent` if `child` is its body, from the keyword to the last token.
std::optional<SourceRange> head_of(const Stmt& parent, const Stmt& child) {
  const auto up_to_parenthesis = [&]<class Loop>(const Loop* loop) -> std::optional<SourceRange> {
    if (loop->getBody() != &child) return std::nullopt;
    return SourceRange(loop->getBeginLoc(), loop->getRParenLoc());
  };
  if (const auto* choice = dyn_cast<IfStmt>(&parent)) {
    if (choice->getThen() == &child) return SourceRange(choice->getIfLoc(), choice->getRParenLoc());
    if (choice->getElse() == &child) return choice->getElseLoc();
  }
  if (const auto* loop = dyn_cast<DoStmt>(&parent); loop && loop->getBody() == &child)
    return loop->getDoLoc();
  if (const auto* loop = dyn_cast<ForStmt>(&parent)) return up_to_parenthesis(loop);
  if (const auto* loop = dyn_cast<WhileStmt>(&parent)) return up_to_parenthesis(loop);
  if (const auto* loop = dyn_cast<CXXForRangeStmt>(&parent)) return up_to_parenthesis(loop);
  return std::nullopt;
}

/// Whether a check after the statement might not run, or might find the status gone.
bool defeats_later_check(const Stmt& statement, const ASTContext& ast) {
  bool defeats = isa<BreakStmt, ContinueStmt>(statement);
  for_each_statement(&statement, [&](const Stmt& part) {
    const std::optional<Call> call = as_call(part);
    const Action action = call ? cuda_action(*call, ast) : Action::nothing;
    defeats |= isa<ReturnStmt, GotoStmt>(part) || action == Action::read || action == Action::thrust_call;
  });
  return defeats;
}

}  // namespace

const Stmt& statement_around(const Expr& call, const ParentMap& parents, const SourceManager& manager) {
  const Stmt* statement = &call;
  for (const Stmt* parent = nullptr; (parent = parents.getParent(statement)); statement = parent) {
    const SourceLocation use = manager.getExpansionLoc(statement->getBeginLoc());
    const bool in_same_macro =
        manager.getExpansionLoc(parent->getBeginLoc()) == use && parent->getBeginLoc().isMacroID();
    if (!isa<Expr>(parent) && !in_same_macro) break;
  }
  return *statement;
}

FixPlace place_check(const Call& call, const ParentMap& parents, const ASTContext& ast) {
  const SourceManager& manager = ast.getSourceManager();
  const LangOptions& language = ast.getLangOpts();
  const Stmt& statement = statement_around(*call.expression, parents, manager);
  const Stmt* parent = parents.getParent(&statement);
  const std::optional<SourceRange> head = parent ? head_of(*parent, statement) : std::nullopt;
  while (isa_and_nonnull<SwitchCase, LabelStmt>(parent)) parent = parents.getParent(parent);
  if (!parent) return {.obstacle = "a macro writes the whole function"};
  if (!head && !isa<CompoundStmt>(parent)) return {.obstacle = "it is part of a larger statement"};
  if (defeats_later_check(statement, ast))
    return {.obstacle = "its statement can leave the function or clear the status"};

  const CharSourceRange written = manager.getExpansionRange(statement.getSourceRange());
  const SourceLocation last = statement.getEndLoc();
  const FileID file = manager.getFileID(written.getBegin());
  const std::optional<clang::Token> next = Lexer::findNextToken(written.getEnd(), manager, language);
  const bool has_semicolon = next && next->is(tok::semi);
  const bool ends_macro = last.isMacroID() && Lexer::isAtEndOfMacroExpansion(last, manager, language);
  // Braces round a macro of several statements would put the later ones under the condition.
  if (file != manager.getFileID(written.getEnd()) || (last.isFileID() && !has_semicolon) ||
      (head && last.isMacroID() && !ends_macro))
    return {.obstacle = "a macro or a directive hides where its statement ends"};

  const auto start_of = [&](SourceLocation token) {
    return manager.getFileOffset(manager.getExpansionLoc(token));
  };
  const auto end_of = [&](SourceLocation token) {
    const SourceLocation in_file = manager.getExpansionRange(token).getEnd();
    return manager.getFileOffset(in_file) + Lexer::MeasureTokenLength(in_file, manager, language);
  };
  const Extent extent{start_of(written.getBegin()), end_of(has_semicolon ? next->getLocation() : last)};
  const auto* expression = dyn_cast<Expr>(&statement);
  FixPlace place{
      .opening = open_after(
          manager.getBufferData(file), extent,
          head ? std::optional(Extent{start_of(head->getBegin()), end_of(head->getEnd())}) : std::nullopt),
      .is_bare = expression && expression->IgnoreImplicit() == call.expression && last.isFileID(),
      .is_driver_call = !is_chevron_launch(call) && !call.name.starts_with("cuda")};
  if (place.is_bare && !is_chevron_launch(call)) {
    place.call_begin = extent.begin;
    place.call_end = end_of(last);
  }
  return place;
}

}  // namespace watchdog::lint
