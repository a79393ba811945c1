#pragma once

#include <optional>
#include <string>

#include "loops/terms/term.hpp"

namespace watchdog::lint {

/// How a condition is put to the solver. Either way, what has no exact form becomes an unknown that obeys
/// some true facts, so "unsatisfiable" can be trusted.
enum class Theory {
  /// Linear integer arithmetic: quick, and blind to bit tricks.
  integers,
  /// Bit-vectors so wide that nothing overflows.
  bits,
};

/// SMT-LIB text. Conditions that differ only in the names of symbols give the same text.
/// Nothing if the condition is too large, or does not suit the theory.
std::optional<std::string> to_smt(Term condition, Theory theory);

}  // namespace watchdog::lint
