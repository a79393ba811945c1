#include "launches/callables.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>

namespace watchdog::lint {
namespace {

using namespace clang;

/// A function type without what a pointer to it may drop, such as noexcept.
const Type* signature(QualType type, const ASTContext& ast) {
  const auto* prototype = type.isNull() ? nullptr : type->getAs<FunctionProtoType>();
  if (!prototype) return nullptr;
  return ast.getFunctionType(prototype->getReturnType(), prototype->getParamTypes(), {})
      .getCanonicalType()
      .getTypePtr();
}

}  // namespace

const Type* pointee_signature(QualType type, const ASTContext& ast) {
  return signature(!type.isNull() && type->isPointerType() ? type->getPointeeType() : type, ast);
}

const Type* wrapped_signature(const FunctionDecl* member, const ASTContext& ast) {
  const auto* owner = member ? dyn_cast<ClassTemplateSpecializationDecl>(member->getParent()) : nullptr;
  if (!owner || !owner->isInStdNamespace() || owner->getName() != "function") return nullptr;
  return signature(owner->getTemplateArgs()[0].getAsType(), ast);
}

const Type* indirect_signature(const Call& call, const ASTContext& ast) {
  if (call.function)
    return call.function->getOverloadedOperator() == OO_Call ? wrapped_signature(call.function, ast)
                                                             : nullptr;
  QualType type = call.callee->getType();
  if (type->isSpecificPlaceholderType(BuiltinType::BoundMember) && !call.callee->isTypeDependent())
    type = Expr::findBoundMemberType(call.callee);
  return pointee_signature(type, ast);
}

const Expr* without_address_of(const Expr* expression) {
  expression = expression->IgnoreParenCasts();
  const auto* address = dyn_cast<UnaryOperator>(expression);
  return address && address->getOpcode() == UO_AddrOf ? address->getSubExpr()->IgnoreParens() : expression;
}

Functions callables(const Expr* value) {
  if (const auto* reference = dyn_cast<DeclRefExpr>(without_address_of(value)))
    if (const auto* function = dyn_cast<FunctionDecl>(reference->getDecl()))
      return {function->getCanonicalDecl()};
  const CXXRecordDecl* closure = value->getType()->getAsCXXRecordDecl();
  if (!closure || !closure->isLambda()) return {};
  Functions bodies{closure->getLambdaCallOperator()};
  if (const FunctionTemplateDecl* generic = closure->getDependentLambdaCallOperator())
    llvm::append_range(bodies, generic->specializations());
  return bodies;
}

bool calls_argument_in_place(const Call& call) {
  return call.function && call.function->isInStdNamespace() && !passes_value_on(call) &&
         !call.name.starts_with("make_") && !call.name.starts_with("bind") && !call.name.starts_with("at") &&
         !llvm::is_contained({"async", "ref", "cref", "signal", "mem_fn"}, call.name);
}

Functions constructors_behind(const Call& call) {
  const bool is_factory = call.function && call.function->isInStdNamespace() &&
                          (call.name == "make_unique" || call.name == "make_shared");
  const TemplateArgumentList* types = is_factory ? call.function->getTemplateSpecializationArgs() : nullptr;
  const CXXRecordDecl* made = types ? types->get(0).getAsType()->getAsCXXRecordDecl() : nullptr;
  Functions constructors;
  if (!made || !made->hasDefinition()) return constructors;
  llvm::copy_if(made->getDefinition()->ctors(), std::back_inserter(constructors),
                [&](const CXXConstructorDecl* constructor) {
                  return constructor->isUserProvided() &&
                         constructor->getMinRequiredArguments() <= call.arguments.size() &&
                         call.arguments.size() <= constructor->getNumParams();
                });
  return constructors;
}

}  // namespace watchdog::lint
