#include "launches/calls.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>

#include "launches/cuda_api.hpp"
#include "parse/execution_space.hpp"

namespace watchdog::lint {
namespace {

using namespace clang;

StringRef identifier(DeclarationName name) {
  return name.isIdentifier() && name.getAsIdentifierInfo() ? name.getAsIdentifierInfo()->getName() : "";
}

/// Fills in what the callee expression tells, also where overload resolution has not happened.
void resolve(Call& call) {
  const Expr* callee = call.callee->IgnoreParenImpCasts();
  if (const auto* overloads = dyn_cast<OverloadExpr>(callee)) {
    call.name = identifier(overloads->getName());
    for (const NamedDecl* found : overloads->decls()) {
      const FunctionDecl* candidate = found->getUnderlyingDecl()->getAsFunction();
      if (candidate && !call.function && call.arguments.size() >= candidate->getMinRequiredArguments())
        call.function = candidate;
    }
  } else if (const auto* named = dyn_cast_or_null<NamedDecl>(callee->getReferencedDeclOfCallee())) {
    // A pointer that is named as an API function counts as one: the driver is often loaded at run time.
    call.name = identifier(named->getDeclName());
    call.function = dyn_cast<FunctionDecl>(named);
  }
}

StringRef outermost_namespace(const Decl& decl) {
  StringRef name;
  for (const DeclContext* context = decl.getDeclContext(); context; context = context->getParent())
    if (const auto* space = dyn_cast<NamespaceDecl>(context)) name = space->getName();
  return name;
}

StringRef enum_name(QualType type) {
  const EnumDecl* decl = type.isNull() ? nullptr : type.getNonReferenceType()->getAsEnumDecl();
  if (!decl) return "";
  const TypedefNameDecl* alias = decl->getTypedefNameForAnonDecl();
  return alias ? alias->getName() : decl->getName();
}

bool is_on_device(const Expr* expression) {
  if (!expression) return false;
  const std::string type = expression->IgnoreImplicit()->getType().getCanonicalType().getAsString();
  return llvm::any_of(std::array{"::device_", "cuda_cub::"},
                      [&](StringRef mark) { return StringRef(type).contains(mark); });
}

/// Whether a call into Thrust runs an algorithm or a copy on the GPU, and does not just make an iterator.
bool does_device_work(const Call& call) {
  const bool takes_device_data = llvm::any_of(call.arguments, is_on_device);
  const auto* method = dyn_cast<CXXMethodDecl>(call.function);
  if (!method) {
    const bool only_adapts =
        call.name.empty() || call.name.starts_with("make_") || call.name.ends_with("_cast") ||
        llvm::is_contained({"get", "distance", "advance", "next", "prev", "swap", "tie"}, call.name);
    return takes_device_data && !only_adapts;
  }
  const StringRef owner = method->getParent()->getName();
  if (owner.ends_with("reference")) return isa<CXXConversionDecl>(method) && is_on_device(call.object);
  const bool copies = isa<CXXConstructorDecl>(method) || method->getOverloadedOperator() == OO_Equal;
  return copies && owner.contains("vector") && takes_device_data && !call.arguments.front()->isXValue();
}

bool copies_between_devices(const Call& call, const ASTContext& ast) {
  constexpr std::int64_t device_to_device = 3;
  return llvm::any_of(call.arguments, [&](const Expr* argument) {
    return enum_name(argument->getType()) == "cudaMemcpyKind" &&
           constant_value(*argument, ast) == device_to_device;
  });
}

}  // namespace

std::optional<Call> as_call(const Stmt& statement) {
  Call call{.expression = dyn_cast<Expr>(&statement)};
  if (const auto* construction = dyn_cast<CXXConstructExpr>(&statement)) {
    call.function = construction->getConstructor();
    call.arguments.assign(construction->arg_begin(), construction->arg_end());
    return call;
  }
  if (const auto* plain = dyn_cast<CallExpr>(&statement)) {
    call.callee = plain->getCallee();
    call.arguments.assign(plain->arg_begin(), plain->arg_end());
  } else if (const auto* broken = dyn_cast<RecoveryExpr>(&statement)) {
    // Lists in parentheses and braces can be left without a type.
    SmallVector<const Expr*, 8> parts(broken->subExpressions());
    llvm::erase_if(parts, [](const Expr* part) { return part->getType().isNull(); });
    if (parts.empty()) return std::nullopt;
    call.callee = parts.front();
    call.arguments.assign(parts.begin() + 1, parts.end());
  } else {
    return std::nullopt;
  }
  resolve(call);
  if (const auto* member = dyn_cast<MemberExpr>(call.callee->IgnoreParens()); member && call.function) {
    call.object = member->getBase();
  } else if (isa<CXXOperatorCallExpr>(statement) && isa_and_nonnull<CXXMethodDecl>(call.function)) {
    call.object = call.arguments.front();
    call.arguments.erase(call.arguments.begin());
  }
  return call;
}

bool is_chevron_launch(const Call& call) {
  if (isa<CUDAKernelCallExpr>(call.expression)) return true;
  return isa<RecoveryExpr>(call.expression) && call.function && is_kernel(*call.function);
}

Action cuda_action(const Call& call, const ASTContext& ast) {
  if (is_chevron_launch(call)) return Action::launch;
  const Action named = api_action(call.name);
  if (named == Action::wait && copies_between_devices(call, ast)) return Action::cuda_call;
  if (named != Action::nothing || !call.function) return named;

  const StringRef library = outermost_namespace(*call.function);
  if (library == "thrust") return does_device_work(call) ? Action::thrust_call : Action::nothing;
  if (!is_status_type(call.function->getReturnType())) return Action::nothing;
  // CUB's entry points clear the last-error status, and return it if they had no failure of their own.
  if (library == "cub") return Action::read;
  const bool from_library = ast.getSourceManager().isInSystemHeader(call.function->getLocation());
  const bool has_api_name = call.name.starts_with("cu") || call.name.starts_with("nccl");
  return from_library && has_api_name && call.name != "cudaConfigureCall" ? Action::cuda_call
                                                                          : Action::nothing;
}

bool passes_value_on(const Call& call) {
  if (const auto* constructor = dyn_cast_or_null<CXXConstructorDecl>(call.function))
    return constructor->isCopyOrMoveConstructor() && !constructor->isUserProvided();
  if (const auto* object =
          dyn_cast_or_null<DeclRefExpr>(call.object ? call.object->IgnoreImpCasts() : nullptr))
    return object->getDecl()->isInStdNamespace() && identifier(object->getDecl()->getDeclName()) == "ignore";
  if (call.function && call.function->isInStdNamespace() && call.arguments.size() == 1)
    return call.name == "move" || call.name == "forward";
  return llvm::is_contained({"cudaGetErrorString", "cudaGetErrorName", "__builtin_expect"}, call.name);
}

bool is_driver_status_type(QualType type) { return enum_name(type) == "cudaError_enum"; }

bool is_status_type(QualType type) {
  const StringRef name = enum_name(type);
  if (name.starts_with("cudaError")) return true;
  return (name.starts_with("cu") || name.starts_with("nccl")) && !name.starts_with("cuda") &&
         (name.contains("Status") || name.contains("Result"));
}

std::optional<std::int64_t> constant_value(const Expr& expression, const ASTContext& ast) {
  Expr::EvalResult result;
  if (expression.isInstantiationDependent() || !expression.EvaluateAsInt(result, ast)) return std::nullopt;
  return result.Val.getInt().tryExtValue();
}

void for_each_statement(const Stmt* root, llvm::function_ref<void(const Stmt&)> visit) {
  SmallVector<const Stmt*, 64> pending{root};
  while (!pending.empty()) {
    const Stmt* statement = pending.pop_back_val();
    if (!statement) continue;
    visit(*statement);
    const std::size_t first_child = pending.size();
    llvm::append_range(pending, statement->children());
    if (isa<LambdaExpr>(statement)) pending.pop_back();
    if (const auto* defaulted = dyn_cast<CXXDefaultArgExpr>(statement))
      pending.push_back(defaulted->getExpr());
    std::reverse(pending.begin() + first_child, pending.end());
  }
}

}  // namespace watchdog::lint
