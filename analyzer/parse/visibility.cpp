#include "parse/visibility.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Basic/CharInfo.h>
#include <clang/Lex/Preprocessor.h>

#include "model/paths.hpp"

namespace watchdog::lint {
namespace {

using clang::SourceLocation;
using llvm::StringRef;

/// Stops at the first name whose declaration is hidden.
class NameCheck : public clang::DynamicRecursiveASTVisitor {
 public:
  NameCheck(Visibility& visibility, const SourceMap& sources) : visibility_(visibility), sources_(sources) {}

  bool check_scope(const clang::DeclContext& scope) {
    return llvm::all_of(scope.noload_decls(), [&](clang::Decl* decl) {
      if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(decl))
        return decl->isFromASTFile() || check_scope(*llvm::cast<clang::DeclContext>(decl));
      return !sources_.has_bodies(decl->getLocation()) || TraverseDecl(decl);
    });
  }

  bool VisitDeclRefExpr(clang::DeclRefExpr* name) override { return check(name->getDecl()); }
  bool VisitMemberExpr(clang::MemberExpr* member) override { return check(member->getMemberDecl()); }
  bool VisitCXXConstructExpr(clang::CXXConstructExpr* call) override { return check(call->getConstructor()); }
  bool VisitUnresolvedLookupExpr(clang::UnresolvedLookupExpr* lookup) override {
    return lookup->requiresADL() || llvm::any_of(lookup->decls(), [&](auto* decl) { return check(decl); });
  }
  bool VisitTagTypeLoc(clang::TagTypeLoc type) override { return check(type.getDecl()); }
  bool VisitTypedefTypeLoc(clang::TypedefTypeLoc type) override { return check(type.getDecl()); }
  bool VisitTemplateSpecializationTypeLoc(clang::TemplateSpecializationTypeLoc type) override {
    return check(type.getTypePtr()->getTemplateName().getAsTemplateDecl());
  }

 private:
  bool check(const clang::Decl* decl) {
    return !decl || !seen_.insert(decl).second || visibility_.is_visible(*decl);
  }

  Visibility& visibility_;
  const SourceMap& sources_;
  llvm::DenseSet<const clang::Decl*> seen_;
};

}  // namespace

Visibility::Visibility(clang::Preprocessor& preprocessor, const SourceMap& sources, const Preamble& preamble)
    : preprocessor_(preprocessor),
      sources_(sources),
      preamble_(preamble),
      visible_(preamble.index->files.size()) {
  const PreambleIndex& index = *preamble.index;
  std::size_t count = 0;
  for (const PreambleFile& file : index.files) count += file.defines.size();
  macros_.reserve(count);
  for (const auto& [number, file] : llvm::enumerate(index.files)) {
    by_path_[file.path] = number;
    for (const Word macro : file.defines) macros_.try_emplace(macro);
  }
  reveal(0, {});
}

VisibilityNotes Visibility::take_notes() const {
  VisibilityNotes notes{.settings = {settings_.begin(), settings_.end()}};
  for (unsigned file = 0; file < visible_.size(); ++file)
    if (visible_[file]) notes.visible_files.push_back(file);
  for (const auto& [word, macro] : macros_)
    if (macro.name)
      notes.hidden_macros.emplace_back(macro.name->getName().str(), macro.definition != nullptr);
  return notes;
}

void Visibility::resume(const VisibilityNotes& notes, llvm::function_ref<bool(SourceLocation)> is_in_head) {
  settings_.insert_range(notes.settings);
  for (const unsigned file : notes.visible_files) {
    visible_[file] = true;
    for (const Word word : preamble_.index->files[file].defines) macros_[word].is_visible = true;
  }
  for (const auto& [name, was_defined] : notes.hidden_macros) {
    Macro& macro = macros_[word_of(name)];
    macro.name = preprocessor_.getIdentifierInfo(name);
    if (!was_defined) continue;
    auto definition = preprocessor_.getLocalMacroDirectiveHistory(macro.name)->getDefinition();
    while (definition && is_in_head(definition.getMacroInfo()->getDefinitionLoc()))
      definition = definition.getPreviousDefinition();
    macro.definition = definition.getMacroInfo();
  }
}

unsigned Visibility::number_of(clang::FileEntryRef file) {
  const auto [entry, added] = numbers_.try_emplace(&file.getFileEntry());
  if (added) entry->second = by_path_.lookup(canonical_path(file.getName()));
  return entry->second;
}

void Visibility::reveal(unsigned file, SourceLocation at) {
  if (visible_[file]) return;
  visible_[file] = true;
  const PreambleFile& header = preamble_.index->files[file];
  includes_misread_header_ |=
      llvm::is_contained(preamble_.misread, file) ||
      llvm::any_of(header.heeds, [&](Word macro) { return settings_.contains(macro); });
  for (const Word word : header.defines) {
    const Macro before = std::exchange(macros_[word], {.is_visible = true});
    if (before.definition) preprocessor_.appendDefMacroDirective(before.name, before.definition, at);
  }
  for (const unsigned included : header.includes) reveal(included, at);
}

void Visibility::hide_macros_named_in(StringRef text, SourceLocation at) {
  const auto is_letter = [](char letter) { return clang::isAsciiIdentifierContinue(letter); };
  for (const char* next = text.begin(); (next = std::find_if(next, text.end(), is_letter)) != text.end();) {
    const char* start = std::exchange(next, std::find_if_not(next, text.end(), is_letter));
    if (clang::isDigit(*start)) continue;
    const StringRef word(start, next - start);
    const auto found = macros_.find(word_of(word));
    if (found == macros_.end() || found->second.is_visible || found->second.name) continue;
    Macro& macro = found->second;
    macro.name = preprocessor_.getIdentifierInfo(word);
    macro.definition = preprocessor_.getMacroInfo(macro.name);
    if (macro.definition)
      preprocessor_.appendMacroDirective(
          macro.name, new (preprocessor_.getPreprocessorAllocator()) clang::UndefMacroDirective(at));
  }
}

void Visibility::FileChanged(SourceLocation start, FileChangeReason reason,
                             clang::SrcMgr::CharacteristicKind /*kind*/, clang::FileID /*previous*/) {
  const clang::SourceManager& manager = preprocessor_.getSourceManager();
  if (reason == EnterFile) hide_macros_named_in(manager.getBufferData(manager.getFileID(start)), start);
}

void Visibility::InclusionDirective(SourceLocation hash, const clang::Token& /*directive*/,
                                    StringRef /*name*/, bool /*angled*/, clang::CharSourceRange /*range*/,
                                    clang::OptionalFileEntryRef file, StringRef /*search_path*/,
                                    StringRef /*relative_path*/, const clang::Module* /*module*/,
                                    bool /*imported*/, clang::SrcMgr::CharacteristicKind /*kind*/) {
  if (file) reveal(number_of(*file), hash);
}

void Visibility::note_setting(const clang::Token& name) {
  // The command line's macros are part of the preamble's recipe.
  if (preprocessor_.getSourceManager().isInPredefinedFile(name.getLocation())) return;
  const StringRef word = name.getIdentifierInfo()->getName();
  // System headers tell each other what is declared, through such macros as __pid_t_defined.
  if (sources_.is_own(name.getLocation()) || (!word.starts_with("_") && !macros_.contains(word_of(word))))
    settings_.insert(word_of(word));
}

void Visibility::MacroDefined(const clang::Token& name, const clang::MacroDirective* /*directive*/) {
  note_setting(name);
}

void Visibility::MacroUndefined(const clang::Token& name, const clang::MacroDefinition& macro,
                                const clang::MacroDirective* /*directive*/) {
  if (macro) note_setting(name);
}

bool Visibility::is_visible(SourceLocation location) {
  const clang::SourceManager& manager = preprocessor_.getSourceManager();
  const SourceLocation at = manager.getExpansionLoc(location);
  if (!manager.isLoadedSourceLocation(at)) return true;
  const clang::OptionalFileEntryRef file = manager.getFileEntryRefForID(manager.getFileID(at));
  return !file || visible_[number_of(*file)];
}

bool Visibility::is_visible(const clang::Decl& decl) {
  const auto shows = [&](const clang::Decl* one) {
    return one->isImplicit() || is_visible(one->getLocation());
  };
  return shows(&decl) || llvm::any_of(decl.redecls(), shows);
}

bool Visibility::names_hidden_code(clang::ASTContext& ast) {
  return !NameCheck(*this, sources_).check_scope(*ast.getTranslationUnitDecl());
}

}  // namespace watchdog::lint
