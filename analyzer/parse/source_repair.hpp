#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace watchdog::lint {

/// Mends the syntax that nvcc accepts and Clang does not, keeping the length and every line number: gaps in
/// chevrons, as in "kernel << <1, 2 >> > ()", braces for a dim3 between them, a missing comma between the
/// operands of inline PTX, and "#pragma unroll" as the body of a macro. It also hides two operators of the
/// toolkit. Gives nothing if there is nothing to mend.
std::optional<std::string> repair_source(llvm::StringRef source);

}  // namespace watchdog::lint
