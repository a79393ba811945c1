#pragma once

#include <vector>

#include "cache/results.hpp"
#include "launches/judge.hpp"

namespace watchdog::lint {

/// Which other units the verdicts on launches need shows only in rounds: judge, read what is missing, judge
/// again. This goes through those rounds while edited units are being parsed, with the facts that they had
/// before. Most edits leave the rounds as they were.
class Rehearsal {
 public:
  /// `project` has the earlier facts.
  Rehearsal(const ProjectFacts& project, Results& results);

  /// Skips the rounds, which are known to ask for these units. Does nothing unless the cache has them all.
  void skip_to(const std::vector<std::size_t>& units);

  /// Stops at a unit that is not in the cache, or once `is_late` says so.
  void play(llvm::function_ref<LaunchVerdicts(const ProjectFacts&)> judge,
            llvm::function_ref<bool()> is_late);

  /// The units that the rounds have asked for, if they would go the same way for `project`. Otherwise none.
  std::vector<std::size_t> foreseen(const ProjectFacts& project) const;

  /// Those that are missing from `facts` get what was found for them in the cache, if anything.
  void supply(llvm::ArrayRef<std::size_t> units, std::span<SharedFacts> facts) const;

 private:
  bool stands_for(const ProjectFacts& project, std::size_t unit) const;

  std::span<const Unit> units_;
  Results& results_;
  std::vector<SharedFacts> earlier_;
  std::vector<char> requested_;
  /// The earlier facts, and those that were asked for.
  std::vector<SharedFacts> facts_;
  std::vector<std::size_t> asked_for_;
};

}  // namespace watchdog::lint
