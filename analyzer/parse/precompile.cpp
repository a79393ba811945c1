#include "parse/precompile.hpp"

#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/Path.h>

#include "launches/tokens.hpp"
#include "model/paths.hpp"
#include "parse/compiler.hpp"
#include "parse/error_log.hpp"
#include "parse/pch_writer.hpp"

namespace watchdog::lint {
namespace {

using clang::MacroDefinition;
using clang::SourceLocation;
using llvm::StringRef;

class Indexer : public clang::PPCallbacks {
 public:
  Indexer(clang::Preprocessor& preprocessor, PreambleIndex& index)
      : preprocessor_(preprocessor), sources_(preprocessor.getSourceManager()), index_(index) {
    index_.files.emplace_back();
  }

  void InclusionDirective(SourceLocation hash, const clang::Token& /*directive*/, StringRef name, bool angled,
                          clang::CharSourceRange /*range*/, clang::OptionalFileEntryRef file,
                          StringRef search_path, StringRef /*relative_path*/, const clang::Module* /*module*/,
                          bool /*imported*/, clang::SrcMgr::CharacteristicKind /*kind*/) override {
    // The main file only lists the headers. A unit finds them for itself.
    if (!file || sources_.isWrittenInMainFile(hash)) return;
    const unsigned included = number_of(*file);
    if (included == 0) return;
    file_at(hash).includes.push_back(included);
    if (angled || search_path != llvm::sys::path::parent_path(sources_.getFilename(hash)))
      file_at(hash).lookups.push_back(name.str());
  }

  bool FileNotFound(StringRef /*name*/) override {
    const clang::FileID file = preprocessor_.getCurrentFileLexer()->getFileID();
    file_at(sources_.getLocForStartOfFile(file)).lacks_a_header = true;
    return true;
  }

  void HasInclude(SourceLocation at, StringRef name, bool /*angled*/, clang::OptionalFileEntryRef /*file*/,
                  clang::SrcMgr::CharacteristicKind /*kind*/) override {
    file_at(at).lookups.push_back(name.str());
  }

  void MacroDefined(const clang::Token& name, const clang::MacroDirective* /*directive*/) override {
    file_at(name.getLocation()).defines.push_back(word_of(name.getIdentifierInfo()->getName()));
  }

  void MacroUndefined(const clang::Token& name, const MacroDefinition& /*macro*/,
                      const clang::MacroDirective* /*directive*/) override {
    heed(name);
  }
  void Ifdef(SourceLocation /*at*/, const clang::Token& name, const MacroDefinition& /*macro*/) override {
    heed(name);
  }
  void Ifndef(SourceLocation /*at*/, const clang::Token& name, const MacroDefinition& /*macro*/) override {
    heed(name);
  }
  void Defined(const clang::Token& name, const MacroDefinition& /*macro*/,
               clang::SourceRange /*range*/) override {
    heed(name);
  }
  void MacroExpands(const clang::Token& name, const MacroDefinition& /*macro*/, clang::SourceRange /*range*/,
                    const clang::MacroArgs* /*arguments*/) override {
    if (preprocessor_.isParsingIfOrElifDirective()) heed(name);
  }
  // An undefined name in a condition has no callback of its own.
  void If(SourceLocation at, clang::SourceRange condition, ConditionValueKind /*value*/) override {
    for (const Token& token : tokenize(sources_, condition)) {
      if (token.is_word) file_at(at).heeds.push_back(word_of(token.text));
    }
  }
  void Elif(SourceLocation at, clang::SourceRange condition, ConditionValueKind value,
            SourceLocation /*opening*/) override {
    If(at, condition, value);
  }

 private:
  void heed(const clang::Token& name) {
    file_at(name.getLocation()).heeds.push_back(word_of(name.getIdentifierInfo()->getName()));
  }

  unsigned number_of(clang::FileEntryRef file) {
    if (file.getName().starts_with(memory_dir)) return 0;
    const auto [entry, added] = numbers_.try_emplace(&file.getFileEntry(), index_.files.size());
    if (added) index_.files.push_back({canonical_path(file.getName())});
    return entry->second;
  }

  PreambleFile& file_at(SourceLocation location) {
    const auto file = sources_.getFileEntryRefForID(sources_.getFileID(sources_.getExpansionLoc(location)));
    const unsigned number = file ? number_of(*file) : 0;
    return index_.files[number];
  }

  clang::Preprocessor& preprocessor_;
  const clang::SourceManager& sources_;
  PreambleIndex& index_;
  llvm::DenseMap<const clang::FileEntry*, unsigned> numbers_;
};

class Writer : public PchWriter {
 public:
  Writer(clang::CompilerInstance& compiler, Precompiled& result, ErrorLog& errors)
      : PchWriter(compiler), result_(result), sources_(compiler.getSourceManager(), "") {
    errors.use(sources_);
  }

  void HandleTranslationUnit(clang::ASTContext& ast) override {
    for (const auto& entry : getPreprocessor().getIdentifierTable())
      result_.index.identifiers.push_back(word_of(entry.first()));
    if (getDiagnostics().hasFatalErrorOccurred()) return;
    // Each parse would copy the state of every warning for each of the libraries' diagnostic pragmas.
    getDiagnostics().Reset();
    clang::ProcessWarningOptions(getDiagnostics(), compiler.getDiagnosticOpts(),
                                 compiler.getVirtualFileSystem());
    // And it would try again to instantiate the functions that have no body to be had.
    compiler.getSema().PendingInstantiations.clear();
    result_.bytes = write(ast);
  }

 private:
  Precompiled& result_;
  SourceMap sources_;
};

class PrecompileAction : public DialectAction {
 public:
  using DialectAction::DialectAction;
  Precompiled result;
  ErrorLog errors;

 private:
  clang::TranslationUnitKind getTranslationUnitKind() override { return clang::TU_Prefix; }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        StringRef /*file*/) override {
    compiler.getLangOpts().CompilingPCH = true;
    compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<Indexer>(compiler.getPreprocessor(), result.index));
    return std::make_unique<Writer>(compiler, result, errors);
  }
};

template <class Item>
void make_set(std::vector<Item>& items) {
  llvm::sort(items);
  items.erase(llvm::unique(items), items.end());
}

}  // namespace

Precompiled precompile(Unit recipe, unsigned arch, const std::string& libraries, Snapshot& files) {
  recipe.file = memory_dir + "/headers";
  std::shared_ptr<clang::CompilerInvocation> invocation = make_invocation(recipe, arch);
  if (!invocation) return {};
  include_prelude(*invocation, recipe);
  invocation->getLangOpts().PCHInstantiateTemplates = true;
  PrecompileAction action(recipe);
  Trace trace(files);
  run_compiler(std::move(invocation), action, action.errors, trace, {.headers = libraries});

  PreambleIndex& index = action.result.index;
  index.inputs = trace.own_inputs();
  index.error = action.errors.problems.empty() ? action.errors.tolerated_error : action.errors.problems[0];
  make_set(index.identifiers);

  for (PreambleFile& file : index.files) {
    make_set(file.includes);
    make_set(file.defines);
    make_set(file.heeds);
    make_set(file.lookups);
  }
  return std::move(action.result);
}

}  // namespace watchdog::lint
