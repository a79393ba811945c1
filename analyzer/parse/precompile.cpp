#include "parse/precompile.hpp"

#include <clang/Lex/Preprocessor.h>
#include <clang/Serialization/ASTWriter.h>

#include "parse/compiler.hpp"

namespace watchdog::lint {
namespace {

class IncludeRecorder : public clang::PPCallbacks {
 public:
  explicit IncludeRecorder(Precompiled& result) : result_(result) {}

  void InclusionDirective(clang::SourceLocation /*hash*/, const clang::Token& /*directive*/,
                          llvm::StringRef name, bool /*angled*/, clang::CharSourceRange /*range*/,
                          clang::OptionalFileEntryRef file, llvm::StringRef /*search_path*/,
                          llvm::StringRef /*relative_path*/, const clang::Module* /*module*/,
                          bool /*imported*/, clang::SrcMgr::CharacteristicKind /*kind*/) override {
    if (!file || file->getName().starts_with(memory_dir)) return;
    result_.files.insert(file->getName().str());
    result_.include_names.insert(name.str());
  }

 private:
  Precompiled& result_;
};

class Writer : public clang::PCHGenerator {
 public:
  Writer(clang::CompilerInstance& compiler, Precompiled& result)
      : PCHGenerator(compiler.getPreprocessor(), compiler.getModuleCache(), "", "",
                     std::make_shared<clang::PCHBuffer>(), compiler.getCodeGenOpts(), {},
                     /*AllowASTWithErrors=*/true),
        result_(result) {}

  void HandleTranslationUnit(clang::ASTContext& ast) override {
    for (const auto& entry : getPreprocessor().getIdentifierTable())
      result_.identifiers.push_back(entry.first().str());
    PCHGenerator::HandleTranslationUnit(ast);
    if (hasEmittedPCH() && !getDiagnostics().hasFatalErrorOccurred())
      result_.header.assign(getPCH().begin(), getPCH().end());
  }

 private:
  Precompiled& result_;
};

class PrecompileAction : public DialectAction {
 public:
  using DialectAction::DialectAction;
  Precompiled result;

 private:
  clang::TranslationUnitKind getTranslationUnitKind() override { return clang::TU_Prefix; }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*file*/) override {
    compiler.getLangOpts().CompilingPCH = true;
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<IncludeRecorder>(result));
    return std::make_unique<Writer>(compiler, result);
  }
};

}  // namespace

Precompiled precompile(Unit recipe, unsigned arch) {
  recipe.file = memory_dir + "/empty";
  std::shared_ptr<clang::CompilerInvocation> invocation = make_invocation(recipe, arch);
  if (!invocation) return {};
  include_prelude(*invocation, recipe);
  invocation->getLangOpts().PCHInstantiateTemplates = true;
  PrecompileAction action(recipe);
  clang::IgnoringDiagConsumer silence;
  run_compiler(std::move(invocation), action, silence);
  return std::move(action.result);
}

}  // namespace watchdog::lint
