#include "parse/execution_space.hpp"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>

namespace watchdog::lint {
namespace {

/// Whether the user wrote a specifier: an annotation in the nvcc dialect, an attribute in Clang's.
template <class ClangAttr>
bool is_marked(const clang::Decl& decl, llvm::StringRef annotation) {
  return llvm::any_of(decl.attrs(), [&](const clang::Attr* attr) {
    if (const auto* note = llvm::dyn_cast<clang::AnnotateAttr>(attr))
      return note->getAnnotation() == annotation;
    return llvm::isa<ClangAttr>(attr) && !attr->isImplicit();
  });
}

/// Like is_marked, over all that declares a function. An instantiation gets its attributes late.
template <class ClangAttr>
bool is_declared(const clang::FunctionDecl& function, llvm::StringRef annotation) {
  const clang::FunctionDecl* pattern = function.getTemplateInstantiationPattern();
  return is_marked<ClangAttr>(*function.getMostRecentDecl(), annotation) ||
         is_marked<ClangAttr>(function, annotation) ||
         (pattern && is_marked<ClangAttr>(*pattern, annotation));
}

const clang::FunctionDecl* function_around(const clang::FunctionDecl& function) {
  return llvm::dyn_cast_or_null<clang::FunctionDecl>(function.getParentFunctionOrMethod());
}

}  // namespace

bool is_kernel(const clang::FunctionDecl& function) {
  return llvm::any_of(function.redecls(),
                      [](const clang::Decl* each) { return each->hasAttr<clang::CUDAGlobalAttr>(); });
}

bool runs_on_device(const clang::FunctionDecl& function) {
  if (is_kernel(function) || is_declared<clang::CUDADeviceAttr>(function, "device")) return true;
  const clang::FunctionDecl* outer = function_around(function);
  return outer && runs_on_device(*outer);
}

bool runs_on_host(const clang::FunctionDecl& function) {
  if (is_kernel(function)) return false;
  if (is_declared<clang::CUDAHostAttr>(function, "host")) return true;
  if (is_declared<clang::CUDADeviceAttr>(function, "device")) return false;
  const clang::FunctionDecl* outer = function_around(function);
  return !outer || runs_on_host(*outer);
}

bool is_shared_variable(const clang::Decl& variable) {
  return is_marked<clang::CUDASharedAttr>(variable, "shared");
}

bool is_constant_variable(const clang::Decl& variable) {
  return is_marked<clang::CUDAConstantAttr>(variable, "constant");
}

}  // namespace watchdog::lint
