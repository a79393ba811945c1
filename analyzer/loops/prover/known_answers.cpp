#include "loops/prover/known_answers.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include <map>
#include <mutex>

#include "cache/archive.hpp"

namespace watchdog::lint {
namespace {

/// Past this many, the answers that this process had no use for are dropped.
constexpr std::size_t most_exported = 50'000;

using Hash = std::array<std::uint64_t, 2>;

struct Answer {
  Hash question{};
  Satisfiable result{};
};

struct Store {
  std::mutex mutex;
  /// Sorted.
  std::vector<Answer> imported;
  std::map<Hash, Satisfiable> used;
  bool has_news = false;
};

Store& store() {
  static Store one;
  return one;
}

}  // namespace

Satisfiable recall_or_ask(llvm::StringRef question, llvm::function_ref<Satisfiable()> ask) {
  const auto [low, high] = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(question));
  const Hash hash{low, high};
  auto& [mutex, imported, used, has_news] = store();
  std::unique_lock lock(mutex);
  if (const auto known = used.find(hash); known != used.end()) return known->second;
  if (const auto known = std::ranges::equal_range(imported, hash, {}, &Answer::question))
    return used[hash] = known.front().result;
  lock.unlock();
  const Satisfiable result = ask();
  lock.lock();
  has_news = true;
  return used[hash] = result;
}

void import_answers(llvm::StringRef bytes) {
  const std::scoped_lock lock(store().mutex);
  store().imported = unpack<std::vector<Answer>>(bytes);
}

std::optional<std::string> export_answers() {
  auto& [mutex, imported, used, has_news] = store();
  const std::scoped_lock lock(mutex);
  if (!std::exchange(has_news, false)) return std::nullopt;
  std::vector<Answer> answers;
  answers.reserve(used.size());
  for (const auto& [question, result] : used) answers.emplace_back(question, result);
  if (imported.size() >= most_exported) return pack(answers);
  std::vector<Answer> all;
  std::ranges::set_union(answers, imported, std::back_inserter(all), {}, &Answer::question,
                         &Answer::question);
  return pack(all);
}

}  // namespace watchdog::lint
