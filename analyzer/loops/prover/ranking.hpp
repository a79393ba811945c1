#pragma once

#include "loops/prover/prover.hpp"

namespace watchdog::lint {

struct ProofTools {
  Terms& terms;
  Counters& counters;
  Assumptions& assumptions;
  Invariants& invariants;
  Solver& solver;
};

/// Searches for measures that leave a loop only so many rounds.
std::optional<Proof> find_ranking(const Loop& loop, const ProofTools& tools);

}  // namespace watchdog::lint
