// How long loops and kernels run, in the terms of their own parameters. These are estimates for people to
// read: constants that do not matter at scale are dropped, and no verdict rests on them.
#pragma once

#include <string>

#include "loops/prover/prover.hpp"

namespace watchdog::lint {

/// Null if the proof gives no count, as for a deadline.
Term trip_bound(const Loop& loop, const Proof& proof, Terms& terms, Prover& prover);

/// A loop's trip bound and assumptions, in words.
std::string describe_proof(const Loop& loop, const Proof& proof, Terms& terms, Prover& prover);

/// The rounds that one thread of a kernel makes, through its nests of loops and the helpers that were
/// inlined.
std::string describe_work(FunctionModel& model, Prover& prover);

}  // namespace watchdog::lint
