#pragma once

#include "loops/prover/prover.hpp"
#include "model/finding.hpp"
#include "parse/source_map.hpp"

namespace watchdog::lint {

/// Says what is wrong with a loop that has no proof: the rule, the message, notes and the remedy.
Finding diagnose(const Loop& loop, FunctionModel& model, Prover& prover, const SourceMap& sources);

/// The same for a loop whose proof needs an assumption that --strict does not allow.
Finding diagnose_doubt(const Loop& loop, const Proof& proof, Prover& prover);

/// The same for a loop in a function that could not be followed.
Finding diagnose_obstacle(llvm::StringRef obstacle);

/// The assumptions in words.
std::string describe_assumptions(unsigned assumed);

}  // namespace watchdog::lint
