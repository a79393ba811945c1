#include "parse/legacy.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Frontend/CompilerInvocation.h>
#include <clang/Lex/PreprocessorOptions.h>

#include "launches/tokens.hpp"
#include "model/embedded.hpp"
#include "parse/compiler.hpp"
#include "parse/parsed_unit.hpp"

namespace watchdog::lint {
namespace {

std::string prelude_path() { return memory_dir + "/legacy.h"; }

bool is_used(const clang::NamedDecl* decl) {
  if (const auto* type = llvm::dyn_cast<clang::ClassTemplateDecl>(decl))
    return !type->specializations().empty();
  if (const auto* function = llvm::dyn_cast<clang::FunctionTemplateDecl>(decl))
    return llvm::any_of(function->specializations(), is_used);
  return llvm::isa<clang::FunctionDecl>(decl) && decl->isReferenced();
}

}  // namespace

bool is_legacy_name(llvm::StringRef name) {
  if (!name.starts_with("cuda") && !name.starts_with("tex") && !name.starts_with("surf") &&
      !name.starts_with("__shfl"))
    return false;
  const llvm::StringRef legacy = embedded_file("legacy.h");
  return legacy.contains((" " + name + "(").str()) || legacy.contains(("(" + name + ")").str()) ||
         legacy.contains(("struct " + name + " ").str());
}

void include_legacy_prelude(clang::CompilerInvocation& invocation) {
  std::vector<std::string>& includes = invocation.getPreprocessorOpts().Includes;
  includes.insert(includes.begin(), prelude_path());
}

bool relies_on_legacy_prelude(const ParsedUnit& unit) {
  const clang::SourceManager& manager = unit.ast.getSourceManager();
  const auto is_in_prelude = [&](const clang::Decl* decl) {
    return manager.getFilename(manager.getExpansionLoc(decl->getLocation())) == prelude_path();
  };
  const auto is_only_there = [&](const clang::Decl* decl) {
    return llvm::all_of(decl->redecls(), is_in_prelude);
  };
  return llvm::any_of(tokenize(embedded_file("legacy.h")), [&](const Token& word) {
    if (!is_legacy_name(word.text)) return false;
    const clang::IdentifierInfo* name = &unit.ast.Idents.get(word.text);
    const auto found = unit.ast.getTranslationUnitDecl()->lookup(name);
    // One in a namespace could take the call if the prelude's were gone.
    const auto is_namesake = [&](const clang::FunctionDecl* own) { return own->getIdentifier() == name; };
    return llvm::all_of(found, is_only_there) && llvm::any_of(found, is_used) &&
           llvm::none_of(unit.functions, is_namesake);
  });
}

}  // namespace watchdog::lint
