#include "parse/read_unit.hpp"

#include "parse/arch_dependence.hpp"
#include "parse/isolation.hpp"
#include "parse/pass.hpp"

namespace watchdog::lint {
namespace {

UnitFacts failure(const Unit& unit, std::string message, std::string remedy = {}) {
  return {.status = Status::failed, .problems = {{{unit.file}, std::move(message), std::move(remedy)}}};
}

struct Reader {
  const Unit& unit;
  const Reading& reading;
  Trace& trace;
  /// Whether to try a preamble with library headers in it.
  bool shares_libraries = true;
  bool legacy = false;
  const Heads* heads = reading.heads;

  bool is_cancelled() const { return reading.is_cancelled && reading.is_cancelled(); }

  /// Gives nothing if a pass shows that the unit has to be read in another way.
  std::optional<UnitFacts> run_passes() {
    UnitFacts facts;
    ArchThresholds thresholds;
    const bool on_device = needs_device_pass(unit, reading.purpose);
    bool host_differs = !on_device;
    const auto run = [&](unsigned arch, bool may_serve_host) {
      Pass pass{arch,
                may_serve_host,
                reading.purpose == Purpose::findings,
                legacy,
                reading.preambles.for_pass(unit, arch, shares_libraries, trace),
                std::nullopt,
                reading.is_cancelled};
      if (heads) pass.head = heads->for_pass(unit, pass, trace);
      const PassOutcome outcome = run_pass(unit, pass, reading.settings, trace, facts, thresholds);
      host_differs |= outcome.host_differs;
      if (is_cancelled()) return true;
      if (outcome.wants_legacy && unit.is_cuda() && !legacy) {
        legacy = true;
        return false;
      }
      shares_libraries &= !outcome.doubts_preamble;
      // Errors are the rule while someone types. Those in a saved file are confirmed by a plain parse.
      const bool doubts_head = heads && facts.status != Status::ok && !trace.saw_unsaved_text();
      if (doubts_head) heads = nullptr;
      return !outcome.doubts_preamble && !(doubts_head && pass.head);
    };

    std::vector<unsigned> done;
    for (const unsigned arch : llvm::reverse(unit.architectures)) {
      if (!llvm::all_of(done, [&](unsigned other) { return thresholds.separate(arch, other); })) continue;
      if (on_device && !run(arch, done.empty())) return std::nullopt;
      done.push_back(arch);
    }
    if (host_differs && !run(0, false)) return std::nullopt;

    llvm::sort(facts.own_files);
    facts.own_files.erase(llvm::unique(facts.own_files), facts.own_files.end());
    return facts;
  }
};

}  // namespace

UnitFacts read_unit(const Unit& unit, const Reading& reading, Trace& trace) {
  if (!unit.error.empty()) return failure(unit, unit.error);
  const std::error_code error = trace.read(unit.file).getError();
  if (error == std::errc::file_too_large) return failure(unit, "the file is larger than the limit of 64 MiB");
  if (error)
    return failure(unit, "cannot read the file: " + error.message(),
                   "if the build generates it, build first");

  Reader reader{unit, reading, trace};
  std::optional<UnitFacts> facts;
  while (!facts && !reader.is_cancelled()) {
    if (run_isolated([&] { facts = reader.run_passes(); }) || std::exchange(reader.heads, nullptr)) continue;
    if (!std::exchange(reader.shares_libraries, false))
      return failure(unit, "the parser crashed on this file",
                     "exclude it in .watchdog-guard.yaml, and report this");
  }
  return reader.is_cancelled() ? failure(unit, "the run was cancelled") : std::move(*facts);
}

}  // namespace watchdog::lint
