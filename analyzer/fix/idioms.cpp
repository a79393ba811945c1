#include "fix/idioms.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Lex/Preprocessor.h>

#include "fix/statement.hpp"
#include "launches/tokens.hpp"
#include "parse/execution_space.hpp"

namespace watchdog::lint {
namespace {

using clang::DeclRefExpr;
using clang::FunctionDecl;
using clang::SourceLocation;
using clang::Stmt;
using llvm::dyn_cast;
using llvm::isa;

/// A macro can write several statements, or declare a variable. Neither can be repeated safely.
bool stands_alone(const Stmt& statement, const clang::ParentMap& parents,
                  const clang::SourceManager& manager) {
  const auto* block = llvm::dyn_cast_or_null<clang::CompoundStmt>(parents.getParent(&statement));
  if (!block || isa<clang::DeclStmt>(statement)) return false;
  const SourceLocation use = manager.getExpansionLoc(statement.getBeginLoc());
  const auto* same = std::partition_point(block->body_begin(), block->body_end(), [&](const Stmt* sibling) {
    return manager.isBeforeInTranslationUnit(manager.getExpansionLoc(sibling->getBeginLoc()), use);
  });
  if (same == block->body_end() || *same != &statement) return false;
  const auto* next = std::find_if_not(same + 1, block->body_end(), llvm::IsaPred<clang::NullStmt>);
  return next == block->body_end() || manager.getExpansionLoc((*next)->getBeginLoc()) != use;
}

/// Visits the statement's nodes, except those of the call that it checks.
void for_each_own_part(const Stmt& statement, const clang::SourceManager& manager,
                       llvm::function_ref<void(const Stmt&)> visit) {
  const SourceLocation use = manager.getExpansionLoc(statement.getBeginLoc());
  for_each_statement(&statement, [&](const Stmt& part) {
    if (manager.getFileLoc(part.getBeginLoc()) == use) visit(part);
  });
}

bool comes_before(SourceLocation one, SourceLocation other, const clang::SourceManager& manager) {
  // Clang puts a precompiled header before the one that it is built on.
  const bool are_in_two =
      manager.isLoadedSourceLocation(one) && manager.isLoadedSourceLocation(other) &&
      !manager.isInTheSameTranslationUnitImpl(manager.getDecomposedLoc(one), manager.getDecomposedLoc(other));
  return are_in_two ? manager.getFileID(other) < manager.getFileID(one)
                    : manager.isBeforeInTranslationUnit(one, other);
}

bool draws_on_its_function(const Stmt& statement, const clang::SourceManager& manager) {
  const SourceLocation use = manager.getExpansionLoc(statement.getBeginLoc());
  bool draws = false;
  for_each_own_part(statement, manager, [&](const Stmt& part) {
    const auto* reference = dyn_cast<DeclRefExpr>(&part);
    const clang::ValueDecl* named = reference ? reference->getDecl() : nullptr;
    draws |=
        isa<clang::GotoStmt, clang::BreakStmt, clang::ContinueStmt, clang::CXXThisExpr>(part) ||
        (named && named->getParentFunctionOrMethod() && manager.getExpansionLoc(named->getLocation()) != use);
  });
  return draws;
}

}  // namespace

std::optional<IdiomUse> as_idiom(const clang::Expr& call, Action action, const FunctionDecl& function,
                                 const clang::ParentMap& parents) {
  const clang::SourceManager& manager = function.getASTContext().getSourceManager();
  const Stmt& statement = statement_around(call, parents, manager);
  if (!stands_alone(statement, parents, manager)) return std::nullopt;
  const std::vector<Token> all = tokenize(manager, statement.getSourceRange());
  const Tokens name =
      Tokens(all).take_while([](const Token& token) { return token.is_word || token.text == "::"; });
  const Tokens group = Tokens(all).drop_front(name.size());
  if (name.empty() || leading_group(group).size() != group.size()) return std::nullopt;

  const bool fetches = action == Action::read || action == Action::peek;
  IdiomUse use{.pattern = text_of(name).str(),
               .name = name.back().text,
               .range = manager.getExpansionRange(statement.getSourceRange()).getAsRange(),
               .statement = &statement,
               .function = &function};
  const char* call_begin = manager.getCharacterData(manager.getFileLoc(call.getBeginLoc()));
  const char* call_end = manager.getCharacterData(manager.getFileLoc(call.getEndLoc()));
  bool takes_status = false;
  int messages = 0;
  for (Tokens rest = group; !rest.empty(); rest = rest.drop_front()) {
    const llvm::StringRef text = rest.front().text;
    if (text.begin() == call_begin && !takes_status) {
      rest = rest.drop_until([&](const Token& token) { return token.text.begin() == call_end; });
      if (rest.empty()) return std::nullopt;
      takes_status = true;
      use.pattern += "{0}";
    } else if (text.starts_with("\"") && ++messages == 1) {
      use.pattern += "\"{1}\"";
    } else if (llvm::is_contained({"(", ")", ",", "__FILE__", "__LINE__", "__func__"}, text)) {
      use.pattern += text == "," ? ", " : text;
    } else {
      return std::nullopt;
    }
  }
  if (takes_status) {
    if (action == Action::call || !is_status_type(call.getType())) return std::nullopt;
    const bool is_driver = is_driver_status_type(call.getType());
    if (!is_driver && !call.getType().getCanonicalType().getAsString().ends_with("cudaError"))
      return std::nullopt;
    use.kind = is_driver ? Idiom::Kind::takes_driver_status : Idiom::Kind::takes_runtime_status;
  } else {
    // A function without arguments that happens to check a status is there for something else.
    const bool is_macro = statement.getBeginLoc().isMacroID();
    if ((!fetches && action != Action::call) || (!is_macro && group.size() <= 2)) return std::nullopt;
  }
  use.is_for_last_error = fetches || !takes_status;
  return draws_on_its_function(statement, manager) ? std::nullopt : std::optional(use);
}

bool can_repeat(const IdiomUse& use, const FunctionDecl& function, SourceLocation location,
                clang::Preprocessor& preprocessor) {
  const clang::SourceManager& manager = preprocessor.getSourceManager();
  if (!manager.isWrittenInSameFile(use.range.getBegin(), location) ||
      (runs_on_device(function) && !runs_on_device(*use.function)) ||
      (runs_on_host(function) && !runs_on_host(*use.function)))
    return false;
  const auto macro_at = [&](SourceLocation where) {
    return preprocessor.getMacroDefinitionAtLoc(preprocessor.getIdentifierInfo(use.name), where)
        .getMacroInfo();
  };
  bool fits = macro_at(location) == macro_at(use.range.getBegin());
  for_each_own_part(*use.statement, manager, [&](const Stmt& part) {
    if (isa<clang::ReturnStmt>(part))
      fits &= function.getReturnType().getCanonicalType() == use.function->getReturnType().getCanonicalType();
    const auto* reference = dyn_cast<DeclRefExpr>(&part);
    if (!reference || reference->getDecl()->getParentFunctionOrMethod()) return;
    const clang::Decl* first = reference->getFoundDecl()->getCanonicalDecl();
    const clang::DeclContext* scope = first->getDeclContext()->getRedeclContext();
    while (const auto* space = dyn_cast<clang::NamespaceDecl>(scope)) {
      if (!space->isAnonymousNamespace() && !space->isInline()) break;
      scope = space->getParent()->getRedeclContext();
    }
    const bool is_visible =
        reference->hasQualifier() || scope->Encloses(&function) ||
        (!scope->Encloses(use.function) &&
         function.getEnclosingNamespaceContext() == use.function->getEnclosingNamespaceContext());
    fits &= is_visible && (first->isImplicit() || comes_before(first->getLocation(), location, manager));
  });
  return fits;
}

}  // namespace watchdog::lint
