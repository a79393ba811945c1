#pragma once

#include <clang/Lex/PPCallbacks.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>

#include <vector>

#include "parse/head.hpp"
#include "parse/source_map.hpp"

namespace clang {
class ASTContext;
class Decl;
class MacroInfo;
class Preprocessor;
}  // namespace clang

namespace watchdog::lint {

/// A shared preamble holds headers that a unit includes later, or not at all. This hides their macros until
/// the unit includes them, and notices when the preamble may still have changed what the unit means.
class Visibility : public clang::PPCallbacks {
 public:
  Visibility(clang::Preprocessor& preprocessor, const SourceMap& sources, const Preamble& preamble);

  /// Whether the unit includes a header that its macros or include paths would have changed.
  bool includes_misread_header() const { return includes_misread_header_; }

  /// Whether its code names something from a header that it does not include.
  bool names_hidden_code(clang::ASTContext& ast);

  /// Whether some declaration of `decl` is outside the preamble, or in a header that the unit includes.
  bool is_visible(const clang::Decl& decl);
  bool is_visible(clang::SourceLocation location);

  VisibilityNotes take_notes() const;
  void resume(const VisibilityNotes& notes, llvm::function_ref<bool(clang::SourceLocation)> is_in_head);

  void FileChanged(clang::SourceLocation start, FileChangeReason reason,
                   clang::SrcMgr::CharacteristicKind kind, clang::FileID previous) override;
  void InclusionDirective(clang::SourceLocation hash, const clang::Token& directive, llvm::StringRef name,
                          bool angled, clang::CharSourceRange range, clang::OptionalFileEntryRef file,
                          llvm::StringRef search_path, llvm::StringRef relative_path,
                          const clang::Module* module, bool imported,
                          clang::SrcMgr::CharacteristicKind kind) override;
  void MacroDefined(const clang::Token& name, const clang::MacroDirective* directive) override;
  void MacroUndefined(const clang::Token& name, const clang::MacroDefinition& macro,
                      const clang::MacroDirective* directive) override;

 private:
  /// An index into the preamble's files. 0, which is always visible, for any other file.
  unsigned number_of(clang::FileEntryRef file);
  void reveal(unsigned file, clang::SourceLocation at);
  void hide_macros_named_in(llvm::StringRef text, clang::SourceLocation at);
  void note_setting(const clang::Token& name);

  clang::Preprocessor& preprocessor_;
  const SourceMap& sources_;
  const Preamble& preamble_;
  llvm::StringMap<unsigned> by_path_;
  llvm::DenseMap<const clang::FileEntry*, unsigned> numbers_;
  std::vector<bool> visible_;

  struct Macro {
    bool is_visible = false;
    /// Set while its definition is taken away.
    clang::IdentifierInfo* name = nullptr;
    clang::MacroInfo* definition = nullptr;
  };
  llvm::DenseMap<Word, Macro> macros_;
  /// The macros that the unit has defined or undefined.
  llvm::DenseSet<Word> settings_;
  bool includes_misread_header_ = false;
};

}  // namespace watchdog::lint
