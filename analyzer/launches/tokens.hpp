#pragma once

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <vector>

namespace watchdog::lint {

/// A token as written: nothing is expanded, and every branch of a conditional is there.
struct Token {
  /// Points into the file's text.
  llvm::StringRef text;
  /// An identifier or a keyword.
  bool is_word = false;
  bool in_directive = false;
  bool starts_directive = false;
};

using Tokens = llvm::ArrayRef<Token>;

/// The tokens that start in `part` of `file`, without comments. A null character must follow `file`.
std::vector<Token> tokenize(llvm::StringRef file, llvm::StringRef part);
inline std::vector<Token> tokenize(llvm::StringRef file) { return tokenize(file, file); }

/// The directives before the first code in a file, each with its `#` and at least a name.
std::vector<std::vector<Token>> leading_directives(llvm::StringRef file);

/// The tokens that the user wrote for a piece of code. None if it starts and ends in different files.
std::vector<Token> tokenize(const clang::SourceManager& manager, clang::SourceRange range);

/// The directive that `tokens` starts with, from its `#` on.
Tokens leading_directive(Tokens tokens);

/// 1 for the name of a directive that opens a conditional, -1 for one that closes it, or else 0.
inline int nesting_change(llvm::StringRef directive) {
  return static_cast<int>(directive.starts_with("if")) - static_cast<int>(directive == "endif");
}

/// The group that `tokens` starts with, from a `(` or `{` to its partner. Empty if there is none.
Tokens leading_group(Tokens tokens);

/// The text from the first token to the last.
llvm::StringRef text_of(Tokens tokens);

inline bool contains(llvm::StringRef text, const char* position) {
  return !std::less{}(position, text.begin()) && std::less{}(position, text.end());
}

}  // namespace watchdog::lint
