#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <span>

#include "cache/results.hpp"
#include "parse/head_text.hpp"
#include "parse/preambles.hpp"
#include "project/include_graph.hpp"

namespace watchdog::lint {

struct Resources {
  /// 0 means one for each core.
  unsigned jobs = 0;
  /// Empty means no cache.
  std::string cache_dir;
  /// Folders of results from other runs, which are only read.
  std::vector<std::string> merged_results;
  /// Told how many units are parsed, out of how many are known to need it.
  std::function<void(std::size_t, std::size_t)> progress;
  /// Asked now and then, from any thread. Once it says yes, the units that are left fail.
  std::function<bool()> is_cancelled;
  /// The process is about to end, which frees memory far sooner than destructors do.
  bool is_last_run = false;
};

/// Gets the facts of units: from the cache, or else by parsing them side by side.
class UnitReader {
 public:
  UnitReader(const Settings& settings, const Resources& resources, Snapshot& files, IncludeGraph& includes);
  ~UnitReader();

  /// Something to do while a few edited units are parsed. It gets the facts, with what those units had
  /// before, and a way to ask whether the parses are done.
  using Meanwhile = llvm::function_ref<void(std::span<const SharedFacts>, llvm::function_ref<bool()>)>;

  /// Fills in those of `facts` that `wanted` names and that are still empty.
  void read(std::vector<std::size_t> wanted, Purpose purpose, std::span<const Unit> units,
            std::span<SharedFacts> facts, Meanwhile meanwhile = {});

  /// Stores the solver's answers and keeps the cache to its size. No read may follow.
  void tidy_up();

  Results& results() { return results_; }

 private:
  struct Task;
  Task plan(const Unit& unit, Purpose purpose, const Results::Outdated& last, std::optional<HeadText> shared);

  const Settings& settings_;
  const Resources& resources_;
  Snapshot& files_;
  IncludeGraph& includes_;
  DiskCache result_cache_;
  DiskCache preamble_cache_;
  Results results_;
  Preambles preambles_;
  std::atomic<std::size_t> done_ = 0;
  std::size_t needed_ = 0;
};

}  // namespace watchdog::lint
