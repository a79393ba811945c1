#include "project/unit_reader.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/ThreadPool.h>

#include "loops/prover/known_answers.hpp"
#include "parse/read_unit.hpp"
#include "project/shared_heads.hpp"

namespace watchdog::lint {
namespace {

constexpr std::uint64_t max_results_size = std::uint64_t{512} << 20;
constexpr std::uint64_t max_preambles_size = std::uint64_t{1536} << 20;

constexpr std::size_t most_edited_files = 4;
constexpr const char* answers_key = "solver answers";

std::string below(const std::string& cache_dir, const char* name) {
  return cache_dir.empty() ? "" : cache_dir + "/" + name;
}

/// Whether a head of its own would save the file too little. The more edits are to come, the less is needed.
bool is_well_served(const Hints& last, bool is_unsaved) {
  constexpr std::size_t worth_one_edit = 64 << 10;
  constexpr std::size_t worth_many_edits = 16 << 10;
  return last.header_bytes <= (is_unsaved || last.followed_an_edit ? worth_many_edits : worth_one_edit);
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

UnitReader::~UnitReader() { tidy_up(); }

void UnitReader::tidy_up() {
  if (std::exchange(needed_, 0) == 0) return;
  if (const std::optional<std::string> answers = export_answers()) result_cache_.write(answers_key, *answers);
  result_cache_.prune();
  preamble_cache_.prune();
}

struct UnitReader::Task {
  PlannedUnit planned;
  Reading reading;
  /// The bytes of the unit's own files.
  std::size_t size = 0;
};

UnitReader::Task UnitReader::plan(const Unit& unit, Purpose purpose, const Results::Outdated& last,
                                  std::optional<HeadText> shared) {
  Task task{{&unit, includes_.reach_of(unit).others},
            {settings_, preambles_, purpose, resources_.is_cancelled}};
  auto& [planned, reading, size] = task;
  reading.expects_legacy = last.facts && last.facts->hints.had_legacy_prelude;
  if (shared) {
    reading.head = std::move(shared);
    reading.builds_head = Heads::Build::first;
  } else if (last.is_being_edited) {
    const Hints& hints = last.facts->hints;
    const llvm::StringRef source = files_.text(unit.file);
    std::optional<HeadText> own = find_own_head(unit, source);
    planned.gets_a_head = own && up_to_last_include(source).size() <= own->size;
    if (is_well_served(hints, files_.status(unit.file).is_unsaved))
      reading.head = find_shared_head(unit, hints.shared_head, includes_);
    if (!reading.head) reading.head = std::move(own);
  }
  if (needs_device_pass(unit, purpose)) planned.arch = unit.architectures.back();
  for (const std::string& file : includes_.files_of(unit)) {
    size += includes_.text(file).size();
    planned.tests_arch |= planned.arch != 0 && includes_.text(file).contains("__CUDA_ARCH__");
  }
  return task;
}

void UnitReader::read(std::vector<std::size_t> wanted, Purpose purpose, std::span<const Unit> units,
                      std::span<SharedFacts> facts, Meanwhile meanwhile) {
  llvm::sort(wanted);
  wanted.erase(llvm::unique(wanted), wanted.end());
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(resources_.jobs));
  for (const std::size_t index : wanted) {
    if (!facts[index]) pool.async([&, index] { facts[index] = results_.find(units[index], purpose); });
  }
  pool.wait();
  std::erase_if(wanted, [&](std::size_t index) { return facts[index] != nullptr; });

  if (wanted.empty()) return;
  if (const auto answers = needed_ == 0 ? result_cache_.read(answers_key) : std::nullopt)
    import_answers(answers->content);

  std::vector<const Unit*> unread;
  for (const auto& [unit, known] : llvm::zip(units, facts)) {
    if (!known) unread.push_back(&unit);
  }
  const bool keeps_heads = preamble_cache_.keeps_entries();
  std::map<const Unit*, HeadText> shared;
  if (keeps_heads)
    shared = plan_shared_heads(llvm::map_to_vector(wanted, [&](std::size_t index) { return &units[index]; }),
                               includes_);
  // After a change to many files, such as a merge, few of them are likely to be edited next.
  const bool is_an_edit = keeps_heads && purpose == Purpose::findings && wanted.size() <= most_edited_files;
  Heads heads(preamble_cache_, files_, pool);
  std::map<std::size_t, Task> tasks;
  std::vector<PlannedUnit> expected;
  std::vector<SharedFacts> earlier(std::from_range, facts);
  for (const std::size_t index : wanted) {
    const Results::Outdated last = is_an_edit ? results_.find_outdated(units[index]) : Results::Outdated{};
    earlier[index] = last.facts;
    auto head = shared.extract(&units[index]);
    Task task =
        plan(units[index], purpose, last, head ? std::optional(std::move(head.mapped())) : std::nullopt);
    task.reading.heads = &heads;
    if (result_cache_.keeps_entries()) task.reading.results = &results_;
    task.reading.starts_host_early =
        last.facts && last.facts->hints.had_host_pass && 2 * wanted.size() <= pool.getMaxConcurrency();
    // Two passes may leave no core to build a head beside them.
    if (task.reading.starts_host_early) task.reading.builds_head = Heads::Build::first;
    expected.push_back(std::move(task.planned));
    tasks.emplace(index, std::move(task));
  }
  for (const auto& [unit, arch] : preambles_.expect(std::move(expected))) {
    pool.async([this, unit = unit, arch = arch] {
      Trace unused(files_);
      preambles_.for_pass(*unit, arch, /*with_libraries=*/true, unused);
    });
  }

  // The largest first, so that no core is left with one long file at the end.
  std::ranges::stable_sort(wanted, std::greater(), [&](std::size_t index) { return tasks.at(index).size; });
  needed_ += wanted.size();
  std::mutex mutex;
  for (const std::size_t index : wanted) {
    pool.async([&, index] {
      Trace trace(files_);
      UnitFacts read = read_unit(units[index], tasks.at(index).reading, trace);
      read.hints.followed_an_edit = earlier[index] != nullptr;
      facts[index] = std::make_shared<UnitFacts>(std::move(read));
      results_.store(units[index], purpose, *facts[index], trace);
      const std::scoped_lock lock(mutex);
      ++done_;
      if (resources_.progress) resources_.progress(done_, needed_);
    });
  }
  // The units that stay unread will be searched for callers and checks, and this thread has nothing else to
  // do.
  for (const Unit* unit : unread) includes_.reach_of(*unit);
  if (meanwhile && wanted.size() < pool.getMaxConcurrency() &&
      llvm::all_of(wanted, [&](std::size_t index) { return earlier[index] != nullptr; }))
    meanwhile(earlier, [&] { return done_ == needed_; });
  pool.wait();
}

}  // namespace watchdog::lint
