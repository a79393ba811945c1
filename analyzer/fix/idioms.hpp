// Recognises the statements with which a file checks CUDA statuses, and where else they would compile.
#pragma once

#include <clang/AST/ParentMap.h>

#include <optional>

#include "fix/fix_facts.hpp"
#include "launches/calls.hpp"

namespace clang {
class Preprocessor;
}

namespace watchdog::lint {

struct IdiomUse {
  Idiom::Kind kind{};
  std::string pattern;
  bool is_for_last_error = false;
  /// The macro or function that it starts with.
  llvm::StringRef name;
  /// As the user wrote it.
  clang::SourceRange range;
  const clang::Stmt* statement = nullptr;
  const clang::FunctionDecl* function = nullptr;
};

/// The statement around `call`, if it has the form `CHECK(call)`, `CHECK(call, "message")`, `CHECK()` or
/// `CHECK("message")`, and draws on nothing else of the function that it is in.
std::optional<IdiomUse> as_idiom(const clang::Expr& call, Action action, const clang::FunctionDecl& function,
                                 const clang::ParentMap& parents);

/// Whether the statement means the same at `location` in `function`.
bool can_repeat(const IdiomUse& use, const clang::FunctionDecl& function, clang::SourceLocation location,
                clang::Preprocessor& preprocessor);

}  // namespace watchdog::lint
