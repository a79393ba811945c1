// Tells from a file's text alone whether parsing it can answer a question about a function.
#pragma once

#include <llvm/ADT/StringRef.h>

#include "launches/program.hpp"

namespace watchdog::lint {

struct Answers {
  bool has_definition = false;
  /// Anything but a prototype: a call, an address, a macro's body, a definition.
  bool has_use = false;
};

/// Errs towards yes, except where a macro puts the function's name together. A null character must
/// follow `text`.
Answers find_answers(llvm::StringRef text, const Questions& questions);

}  // namespace watchdog::lint
