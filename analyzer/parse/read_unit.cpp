#include "parse/read_unit.hpp"

#include <llvm/Support/FileSystem.h>

#include "parse/arch_dependence.hpp"
#include "parse/isolation.hpp"
#include "parse/pass.hpp"

namespace watchdog::lint {
namespace {

constexpr std::uint64_t max_file_size = std::uint64_t{64} << 20;

UnitFacts failure(const Unit& unit, std::string message, std::string remedy = {}) {
  return {.status = Status::failed, .problems = {{{unit.file}, std::move(message), std::move(remedy)}}};
}

UnitFacts run_passes(const Unit& unit, const Settings& settings, Preludes& preludes, bool legacy) {
  UnitFacts facts;
  ArchThresholds thresholds;
  PassOutcome outcome{.host_differs = !unit.is_cuda()};
  const auto run = [&](unsigned arch, bool may_serve_host) {
    const Pass pass{arch, may_serve_host, legacy, preludes.for_pass(unit, arch)};
    const PassOutcome latest = run_pass(unit, pass, settings, facts, thresholds);
    outcome.host_differs |= latest.host_differs;
    outcome.wants_legacy |= latest.wants_legacy && unit.is_cuda() && !legacy;
  };

  std::vector<unsigned> done;
  for (const unsigned arch : llvm::reverse(unit.architectures)) {
    if (!unit.is_cuda() || outcome.wants_legacy) break;
    if (!llvm::all_of(done, [&](unsigned other) { return thresholds.separate(arch, other); })) continue;
    run(arch, done.empty());
    done.push_back(arch);
  }
  if (outcome.host_differs && !outcome.wants_legacy) run(0, false);
  if (outcome.wants_legacy) return run_passes(unit, settings, preludes, true);

  llvm::sort(facts.own_files);
  facts.own_files.erase(llvm::unique(facts.own_files), facts.own_files.end());
  return facts;
}

}  // namespace

UnitFacts read_unit(const Unit& unit, const Settings& settings, Preludes& preludes) {
  if (!unit.error.empty()) return failure(unit, unit.error);
  std::uint64_t size = 0;
  if (const std::error_code error = llvm::sys::fs::file_size(unit.file, size))
    return failure(unit, "cannot read the file: " + error.message(),
                   "if the build generates it, build first");
  if (size > max_file_size) return failure(unit, "the file is larger than the limit of 64 MiB");

  UnitFacts facts;
  if (run_isolated([&] { facts = run_passes(unit, settings, preludes, false); })) return facts;
  return failure(unit, "the parser crashed on this file",
                 "exclude it in .watchdog-guard.yaml, and report this");
}

}  // namespace watchdog::lint
