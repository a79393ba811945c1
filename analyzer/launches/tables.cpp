#include "launches/tables.hpp"

#include <clang/AST/ASTLambda.h>
#include <clang/Index/USRGeneration.h>

#include "launches/calls.hpp"

namespace watchdog::lint {
namespace {

using namespace clang;

std::string name_of(const FunctionDecl& function) {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  if (!method) return function.getNameAsString();
  if (!isLambdaCallOperator(method))
    return method->getParent()->getNameAsString() + "::" + method->getNameAsString();
  const auto* outer = dyn_cast_or_null<FunctionDecl>(method->getParentFunctionOrMethod());
  return outer ? "lambda in " + name_of(*outer) : "lambda";
}

std::string word_of(const FunctionDecl& function) {
  if (function.getIdentifier()) return function.getName().str();
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(function))
    return cast<CXXMethodDecl>(function).getParent()->getNameAsString();
  return isLambdaCallOperator(&function) ? "" : "operator";
}

std::string owner_of(const FunctionDecl& function, const SourceMap& sources) {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  if (!method || method->size_overridden_methods() > 1) return "";
  // A virtual call may go through the base alone.
  if (method->size_overridden_methods() == 1) return owner_of(**method->begin_overridden_methods(), sources);
  // The text of libraries is not searched, and a macro may put a name together.
  const CXXRecordDecl& owner = *method->getParent();
  return owner.getLocation().isFileID() && sources.is_own(owner.getLocation()) ? owner.getName().str() : "";
}

std::string key_of(const FunctionDecl& function) {
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  if (!function.isExternallyVisible() && !(method && method->isVirtual())) return "";
  llvm::SmallString<128> key;
  return index::generateUSRForDecl(&function, key) ? "" : key.str().str();
}

}  // namespace

Tables::Tables(const SourceMap& sources, LaunchFacts& facts) : sources_(sources), facts_(facts) {
  for (const auto& [index, path] : llvm::enumerate(facts.files)) files_[path] = static_cast<unsigned>(index);
}

Position Tables::position(SourceLocation location) {
  Location where = sources_.locate(location);
  const auto [entry, added] = files_.try_emplace(where.file, facts_.files.size());
  if (added) facts_.files.push_back(std::move(where.file));
  return {entry->second, where.line, where.column};
}

int Tables::callee(const FunctionDecl& function, bool is_result) {
  const FunctionDecl* first = function.getCanonicalDecl();
  const auto [entry, added] = callees_.try_emplace({first, is_result}, facts_.callees.size());
  if (!added) return entry->second;
  Callee callee{.name = name_of(function),
                .word = word_of(function),
                .owner = owner_of(function, sources_),
                .key = key_of(function),
                .declared_in = sources_.locate(first->getLocation()).file,
                .takes_status = llvm::any_of(
                    function.parameters(),
                    [](const ParmVarDecl* parameter) { return is_status_type(parameter->getType()); }),
                .has_c_linkage = function.isExternC()};
  if (is_result) callee.name = "*" + callee.name + "()";
  if (is_result && !callee.key.empty()) callee.key += "#result";
  facts_.callees.push_back(std::move(callee));
  return entry->second;
}

}  // namespace watchdog::lint
