#include "parse/read_unit.hpp"

#include "parse/arch_dependence.hpp"
#include "parse/early_pass.hpp"
#include "parse/isolation.hpp"
#include "parse/pass.hpp"

namespace watchdog::lint {
namespace {

UnitFacts failure(const Unit& unit, std::string message, std::string remedy = {}) {
  return {.status = Status::failed, .problems = {{{unit.file}, std::move(message), std::move(remedy)}}};
}

/// How a unit is read. Each failed attempt gives up a shortcut.
struct Method {
  /// Whether to try a preamble with library headers in it.
  bool shares_libraries = true;
  bool legacy = false;
  /// No error has called for the legacy prelude, so the passes have to show that one would.
  bool is_legacy_a_guess = false;
  Amendments amendments;
  /// Whether to use a head, and what was found in kernel templates before.
  bool takes_shortcuts = true;
  /// Given up only after a crash.
  bool starts_host_early = false;
};

class Attempt {
 public:
  Attempt(const Unit& unit, const Reading& reading, Trace& trace, const Method& method)
      : next(method), unit_(unit), reading_(reading), trace_(trace), method_(method) {
    facts_.hints.had_legacy_prelude = method.legacy;
    if (uses_head() && reading.head->is_shared) facts_.hints.shared_head = reading.head->directives;
    if (method.starts_host_early)
      host_.emplace(trace.files(), [this](Trace& looks, const std::atomic<Turn>& turn) {
        return run(0, false, looks, &turn);
      });
  }

  /// Gives nothing if a pass shows that the unit has to be read by the `next` method.
  std::optional<UnitFacts> run_passes() {
    const bool on_device = needs_device_pass(unit_, reading_.purpose);
    std::vector<unsigned> done;
    for (const unsigned arch : llvm::reverse(unit_.architectures)) {
      if (!llvm::all_of(done, [&](unsigned other) { return thresholds_.separate(arch, other); })) continue;
      if (on_device && !accept(run(arch, done.empty(), trace_))) return std::nullopt;
      done.push_back(arch);
    }
    if (!on_device || facts_.hints.had_host_pass) {
      const std::optional<PassOutcome> outcome = host_ ? host_->finish(trace_) : run(0, false, trace_);
      next.starts_host_early &= outcome.has_value();
      if (!outcome || !accept(*outcome)) return std::nullopt;
    }

    if (method_.is_legacy_a_guess && !needs_legacy_) {
      next = {.starts_host_early = method_.starts_host_early};
      return std::nullopt;
    }

    llvm::sort(facts_.own_files);
    facts_.own_files.erase(llvm::unique(facts_.own_files), facts_.own_files.end());
    return std::move(facts_);
  }

  Method next;

 private:
  bool uses_head() const { return method_.takes_shortcuts && reading_.head; }

  PassOutcome run(unsigned arch, bool may_serve_host, Trace& trace, const std::atomic<Turn>* turn = nullptr) {
    Pass pass{.arch = arch,
              .may_serve_host = may_serve_host,
              .judges_loops = reading_.purpose == Purpose::findings,
              .legacy_prelude = method_.legacy,
              .amendments = method_.amendments,
              .preamble = reading_.preambles.for_pass(unit_, arch, method_.shares_libraries, trace),
              .results = method_.takes_shortcuts && !method_.legacy ? reading_.results : nullptr,
              .is_cancelled = reading_.is_cancelled,
              .turn = turn};
    if (uses_head())
      pass.head = reading_.heads->for_pass(unit_, *reading_.head, pass, trace, reading_.builds_head);
    return run_pass(unit_, pass, reading_.settings, trace, facts_, thresholds_);
  }

  bool accept(const PassOutcome& outcome) {
    facts_.hints.had_host_pass |= outcome.host_differs;

    needs_legacy_ |= outcome.wants_legacy;
    if (outcome.wants_legacy && unit_.is_cuda() && !method_.legacy) {
      next.legacy = true;
      return false;
    }
    next.shares_libraries &= !outcome.doubts_preamble;
    bool is_amended = false;
    for (const Amendment& amendment : outcome.amendments) is_amended |= next.amendments.add(amendment);
    // Errors are the rule while someone types. Those in a saved file are confirmed by a plain parse, unless a
    // missing header explains them.
    const bool doubts_shortcut =
        outcome.strayed_from_head || (outcome.took_shortcut && facts_.status != Status::ok &&
                                      !facts_.hints.lacked_a_header && !trace_.saw_unsaved_text());
    if (doubts_shortcut || is_amended) next.takes_shortcuts = false;
    return !outcome.doubts_preamble && !doubts_shortcut && !is_amended;
  }

  const Unit& unit_;
  const Reading& reading_;
  Trace& trace_;
  const Method method_;
  UnitFacts facts_;
  ArchThresholds thresholds_;
  bool needs_legacy_ = false;
  /// Last, so that its thread ends before the rest goes.
  std::optional<EarlyPass> host_;
};

}  // namespace

UnitFacts read_unit(const Unit& unit, const Reading& reading, Trace& trace) {
  if (!unit.error.empty()) return failure(unit, unit.error);
  const std::error_code error = trace.read(unit.file).getError();
  if (error == std::errc::file_too_large) return failure(unit, "the file is larger than the limit of 64 MiB");
  if (error)
    return failure(unit, "cannot read the file: " + error.message(),
                   "if the build generates it, build first");

  const auto is_cancelled = [&] { return reading.is_cancelled && reading.is_cancelled(); };
  Method method{.legacy = reading.expects_legacy,
                .is_legacy_a_guess = reading.expects_legacy,
                .starts_host_early = reading.starts_host_early};
  std::optional<UnitFacts> facts;
  while (!facts && !is_cancelled()) {
    Attempt attempt(unit, reading, trace, method);
    const bool survived = run_isolated([&] { facts = attempt.run_passes(); });
    method = attempt.next;
    method.starts_host_early &= survived;
    if (survived || std::exchange(method.takes_shortcuts, false)) continue;
    if (!std::exchange(method.shares_libraries, false))
      return failure(unit, "the parser crashed on this file",
                     "exclude it in .watchdog-guard.yaml, and report this");
  }
  return is_cancelled() ? failure(unit, "the run was cancelled") : std::move(*facts);
}

}  // namespace watchdog::lint
