#pragma once

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Sema.h>
#include <clang/Serialization/ASTWriter.h>

#include <string>

namespace watchdog::lint {

/// The base of the consumers that precompile a parse into memory.
class PchWriter : public clang::PCHGenerator {
 protected:
  explicit PchWriter(clang::CompilerInstance& compiler)
      : PCHGenerator(compiler.getPreprocessor(), compiler.getModuleCache(), "", "",
                     std::make_shared<clang::PCHBuffer>(), compiler.getCodeGenOpts(), {},
                     /*AllowASTWithErrors=*/true),
        compiler(compiler) {}

  /// Empty if Clang wrote nothing.
  std::string write(clang::ASTContext& ast) {
    // Each parse would load all of these, to look for calls across execution spaces.
    compiler.getSema().DeclsToCheckForDeferredDiags.clear();
    // And these, to warn of the unused.
    compiler.getSema().UnusedFileScopedDecls = {};
    PCHGenerator::HandleTranslationUnit(ast);
    return hasEmittedPCH() ? std::string(getPCH().begin(), getPCH().end()) : "";
  }

  clang::CompilerInstance& compiler;
};

}  // namespace watchdog::lint
