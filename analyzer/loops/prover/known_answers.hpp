// Loops come in few shapes, so most questions have been put to the solver before, in some file or some run.
// The answers are kept for the whole process. Thread-safe.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>
#include <string>

namespace watchdog::lint {

enum class Satisfiable : std::uint8_t { no, yes, unknown };

Satisfiable recall_or_ask(llvm::StringRef question, llvm::function_ref<Satisfiable()> ask);

/// Takes in what `export_answers` gave, in a run of this program with the same solver.
void import_answers(llvm::StringRef bytes);

/// Nothing if no question was new since the last call.
std::optional<std::string> export_answers();

}  // namespace watchdog::lint
