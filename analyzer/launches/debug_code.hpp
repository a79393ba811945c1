// Checks that only a debug build has. A parse sees one build, so both are read from the text: steps that
// a release build lacks are set aside, and what a debug build would check is noted.
#pragma once

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <deque>
#include <map>
#include <vector>

#include "launches/conditionals.hpp"

namespace clang {
class FunctionDecl;
class Preprocessor;
}  // namespace clang

namespace watchdog::lint {

/// Code in a function's body that only a debug build runs.
struct DebugCheck {
  clang::SourceLocation location;
  llvm::StringRef text;
  /// From the brace that opens the enclosing block to the end of `text`: the code that it comes after.
  llvm::StringRef covers;
  bool reads_last_error = false;
  llvm::StringSet<> words;
};

class DebugCode {
 public:
  /// `readers` names the unit's functions that may read the last-error status.
  DebugCode(clang::Preprocessor& preprocessor, llvm::ArrayRef<clang::SourceLocation> files,
            llvm::StringSet<> readers);

  /// Whether the token is inside `assert`, or in a branch or macro for which a release build has no
  /// equivalent.
  bool is_debug_only(clang::SourceLocation token) const;

  /// Whether a condition names a debug macro, or a constant that depends on one.
  bool depends_on_build(clang::SourceRange condition) const;

  /// Whether the debug build's form of a macro or function has a wait in it.
  bool waits_in_debug_build(llvm::StringRef name) const;

  const std::vector<DebugCheck>& checks_in(const clang::FunctionDecl& function);

  /// The statement as a check that only a debug build runs, and that comes after all before it in `body`.
  DebugCheck as_check(clang::SourceRange statement, clang::SourceRange body);

  /// Where the code at `location` is in the text of its file. A macro counts as one token.
  const char* position(clang::SourceLocation location) const;

 private:
  /// A macro or function as one build defines it.
  struct Definition {
    Tokens parameters;
    Tokens body;
    bool is_macro = false;
  };
  static llvm::StringMap<Definition> definitions_in(Tokens tokens);

  MacroValues values_of(llvm::StringRef macro) const;
  std::vector<BuildBranches> read_conditionals();
  void compare(const BuildBranches& branches);
  bool release_does_as_much(Tokens debug, Tokens release);
  bool reads_last_error(Tokens tokens);
  bool reads_last_error(llvm::StringRef word);
  bool hides_debug_code(llvm::StringRef word);
  std::vector<llvm::StringRef> macro_words(llvm::StringRef word) const;
  DebugCheck make_check(Tokens code, const char* block, clang::SourceLocation in_file);

  clang::Preprocessor& preprocessor_;
  llvm::ArrayRef<clang::SourceLocation> files_;
  llvm::StringSet<> readers_;
  std::deque<std::vector<Token>> file_tokens_;
  /// Macros and constants that get their value in a debug or a release branch.
  llvm::StringMap<MacroValues> derived_macros_;
  llvm::StringSet<> build_constants_;
  llvm::StringMap<Definition> debug_definitions_;
  /// The macros and functions among them that do less in a release build.
  llvm::StringSet<> debug_only_names_;
  /// Text that a release build lacks, by its start.
  struct Stretch {
    Tokens tokens;
    /// For a macro's body: its release form still evaluates the arguments.
    bool keeps_arguments = false;
  };
  std::map<const char*, Stretch> debug_only_;
  const Stretch* stretch_at(clang::SourceLocation token) const;
  llvm::StringMap<bool> reads_;
  llvm::StringMap<bool> hides_;
  /// By the start of the body, which a template's instantiations share.
  std::map<clang::SourceLocation, std::vector<DebugCheck>> checks_;
};

}  // namespace watchdog::lint
