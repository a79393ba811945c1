#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace watchdog::lint {

/// The flags that point Clang at the C++ library of a GCC, named as a command in `directory` names it. None
/// if that is not known. A database may come from anyone, so the compiler is run only if it is in a folder of
/// PATH.
std::vector<std::string> library_flags(llvm::StringRef compiler, llvm::StringRef directory);

}  // namespace watchdog::lint
