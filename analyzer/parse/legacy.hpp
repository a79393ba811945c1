// The prelude that stands in for calls that newer toolkits have removed.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace clang {
class CompilerInvocation;
}

namespace watchdog::lint {

struct ParsedUnit;

/// Whether the prelude declares a function or template of this name.
bool is_legacy_name(llvm::StringRef name);

void include_legacy_prelude(clang::CompilerInvocation& invocation);

/// For a unit that was parsed with the prelude: whether it surely has an error without it.
bool relies_on_legacy_prelude(const ParsedUnit& unit);

}  // namespace watchdog::lint
