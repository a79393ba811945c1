#include "project/unit_reader.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/ThreadPool.h>

#include "loops/prover/known_answers.hpp"
#include "parse/read_unit.hpp"

namespace watchdog::lint {
namespace {

constexpr std::uint64_t max_results_size = std::uint64_t{512} << 20;
constexpr std::uint64_t max_preambles_size = std::uint64_t{1536} << 20;

constexpr std::size_t most_edited_files = 4;
constexpr const char* answers_key = "solver answers";

std::string below(const std::string& cache_dir, const char* name) {
  return cache_dir.empty() ? "" : cache_dir + "/" + name;
}

}  // namespace

UnitReader::UnitReader(const Settings& settings, const Resources& resources, Snapshot& files,
                       IncludeGraph& includes)
    : settings_(settings),
      resources_(resources),
      files_(files),
      includes_(includes),
      result_cache_(below(resources.cache_dir, "results"), max_results_size, resources.merged_results),
      preamble_cache_(below(resources.cache_dir, "preambles"), max_preambles_size),
      results_(result_cache_, files, settings),
      preambles_(preamble_cache_, files) {}

UnitReader::~UnitReader() {
  if (needed_ == 0) return;
  if (const std::optional<std::string> answers = export_answers()) result_cache_.write(answers_key, *answers);
  result_cache_.prune();
  preamble_cache_.prune();
}

void UnitReader::read(std::vector<std::size_t> wanted, Purpose purpose, std::span<const Unit> units,
                      std::span<std::optional<UnitFacts>> facts) {
  llvm::sort(wanted);
  wanted.erase(llvm::unique(wanted), wanted.end());
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(resources_.jobs));
  for (const std::size_t index : wanted) {
    if (!facts[index]) pool.async([&, index] { facts[index] = results_.find(units[index], purpose); });
  }
  pool.wait();
  std::erase_if(wanted, [&](std::size_t index) { return facts[index].has_value(); });

  if (wanted.empty()) return;
  if (const auto answers = needed_ == 0 ? result_cache_.read(answers_key) : std::nullopt)
    import_answers(answers->content);

  std::vector<const Unit*> unread;
  for (const auto& [unit, known] : llvm::zip(units, facts)) {
    if (!known) unread.push_back(&unit);
  }
  // After a change to many files, such as a merge, few of them are likely to be edited next.
  const bool is_an_edit =
      purpose == Purpose::findings && wanted.size() <= most_edited_files && preamble_cache_.keeps_entries();
  std::map<std::size_t, Results::Outdated> outdated;
  std::vector<PlannedUnit> plan;
  std::map<std::size_t, std::size_t> sizes;
  for (const std::size_t index : wanted) {
    PlannedUnit& planned = plan.emplace_back(&units[index], includes_.reach_of(units[index]).others);
    const Results::Outdated& last = outdated[index] =
        is_an_edit ? results_.find_outdated(units[index]) : Results::Outdated{};
    planned.gets_a_head = last.is_being_edited && !last.had_legacy_prelude &&
                          head_has_every_include(units[index], files_.text(units[index].file));
    if (needs_device_pass(units[index], purpose)) planned.arch = units[index].architectures.back();
    for (const std::string& file : includes_.files_of(units[index])) {
      sizes[index] += includes_.text(file).size();
      planned.tests_arch |= planned.arch != 0 && includes_.text(file).contains("__CUDA_ARCH__");
    }
  }
  for (const auto& [unit, arch] : preambles_.expect(std::move(plan))) {
    pool.async([this, unit = unit, arch = arch] {
      Trace unused(files_);
      preambles_.for_pass(*unit, arch, /*with_libraries=*/true, unused);
    });
  }

  // The largest first, so that no core is left with one long file at the end.
  std::ranges::stable_sort(wanted, std::greater(), [&](std::size_t index) { return sizes[index]; });
  needed_ += wanted.size();
  Heads heads(preamble_cache_, files_, pool);
  const llvm::DenseSet<const Unit*> sharers =
      heads.find_sharers(llvm::map_to_vector(wanted, [&](std::size_t index) { return &units[index]; }));
  std::mutex mutex;
  for (const std::size_t index : wanted) {
    pool.async([&, index] {
      Trace trace(files_);
      Reading reading{settings_, preambles_, purpose, resources_.is_cancelled};
      const Results::Outdated last = outdated.at(index);
      const bool shares_head = sharers.contains(&units[index]);
      if (last.is_being_edited || shares_head) reading.heads = &heads;
      reading.starts_host_early = last.had_host_pass && 2 * wanted.size() <= pool.getMaxConcurrency();
      // Two passes may leave no core to build a head beside them.
      if (shares_head || reading.starts_host_early) reading.builds_head = Heads::Build::first;
      facts[index] = read_unit(units[index], reading, trace);
      results_.store(units[index], purpose, *facts[index], trace);
      const std::scoped_lock lock(mutex);
      if (resources_.progress) resources_.progress(++done_, needed_);
    });
  }
  // The units that stay unread will be searched for callers and checks, and this thread has nothing else to
  // do.
  for (const Unit* unit : unread) includes_.reach_of(*unit);
  pool.wait();
}

}  // namespace watchdog::lint
