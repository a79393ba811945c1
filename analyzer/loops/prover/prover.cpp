#include "loops/prover/prover.hpp"

#include "loops/prover/ranking.hpp"
#include "loops/prover/real_counters.hpp"

namespace watchdog::lint {

std::optional<Proof> Prover::attempt(const Loop& loop, unsigned allowed) {
  if (loop.repeats->is(0)) return Proof{.trips = terms_.no};
  if (loop.walks_library_range) return Proof{};
  if (const std::optional<RealCounter> counter = find_real_counter(loop)) {
    if (!counter->needs_finite_values || (allowed & moderate_bound) != 0)
      return Proof{counter->needs_finite_values ? moderate_bound : 0U,
                   {counter->now},
                   terms_.constant(counter->trips)};
  }
  solver_.renew_budget();
  Theory& known = theory(allowed);
  std::optional<Proof> proof =
      find_ranking(loop, {terms_, counters_, known.assumptions, known.invariants, solver_});
  ran_out_ |= solver_.ran_out();
  if (proof) proof->assumed |= allowed;
  return proof;
}

std::optional<Proof> Prover::prove(const Loop& loop) {
  ran_out_ = false;
  // Assumptions make most proofs quick, but some loops count on wrapping.
  std::optional<Proof> proof = attempt(loop, doubtful_assumptions);
  return proof ? proof : attempt(loop, 0);
}

std::optional<Proof> Prover::prove_with_fewest_assumptions(const Loop& loop) {
  ran_out_ = false;
  if (std::optional<Proof> exact = attempt(loop, 0)) return exact;
  std::optional<Proof> proof = attempt(loop, doubtful_assumptions);
  for (const unsigned assumption : {right_side, small_wide_bound, positive_step, moderate_bound}) {
    const unsigned fewer = proof ? proof->assumed & doubtful_assumptions & ~assumption : 0;
    if (std::optional<Proof> leaner = fewer != 0 ? attempt(loop, fewer) : std::nullopt)
      proof = std::move(leaner);
  }
  return proof;
}

const Counter* Prover::find_overflow(const Loop& loop) {
  for (const Counter* counter : counters_.in(loop.repeats)) {
    if (counter->loop->begin == loop.begin && counter->wrapping == Wrapping::too_narrow)
      return attempt(loop, doubtful_assumptions | wide_counters) ? counter : nullptr;
  }
  return nullptr;
}

}  // namespace watchdog::lint
