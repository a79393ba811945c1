// Functions as values, and the calls that reach them without naming them.
#pragma once

#include "launches/calls.hpp"

namespace watchdog::lint {

/// Canonical declarations.
using Functions = llvm::SmallVector<const clang::FunctionDecl*, 2>;

// A signature is a canonical function type. Where there is none, these return null.

/// Of a function, or of a pointer to one.
const clang::Type* pointee_signature(clang::QualType type, const clang::ASTContext& ast);
/// For a member of std::function<F>: F.
const clang::Type* wrapped_signature(const clang::FunctionDecl* member, const clang::ASTContext& ast);
/// Of a call through a function pointer or a std::function.
const clang::Type* indirect_signature(const Call& call, const clang::ASTContext& ast);

const clang::Expr* without_address_of(const clang::Expr* expression);

/// The code that runs if the value is called: a named function, or a lambda's body.
Functions callables(const clang::Expr* value);

/// std::for_each, std::invoke, std::visit and the like: they call their argument before they return.
bool calls_argument_in_place(const Call& call);

/// The constructors among which std::make_unique<T>(...) or std::make_shared<T>(...) chooses.
Functions constructors_behind(const Call& call);

}  // namespace watchdog::lint
