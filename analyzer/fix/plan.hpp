#pragma once

#include <map>
#include <optional>
#include <set>

#include "launches/program.hpp"

namespace watchdog::lint {

/// Chooses the check that mends a finding: the file's own idiom, the macro in the settings, or ours.
class FixPlanner {
 public:
  FixPlanner(Program& program, const Settings& settings) : program_(program), settings_(settings) {}

  /// Gives the finding at a launch or a wait its insertions, or the reason why it has none.
  void plan(Place site, Finding& finding);

 private:
  /// A statement without its semicolon, as in `Idiom::pattern`.
  struct Check {
    std::string pattern;
    bool needs_header = false;
  };
  std::optional<Check> choose(FunctionId function, const FixPlace& place, bool must_wrap,
                              std::string& obstacle);
  bool only_checks(FunctionId neighbour, const Idiom& idiom);
  bool uses_gpu(Place place, std::set<FunctionId>& seen);

  Program& program_;
  const Settings& settings_;
  std::map<const Idiom*, bool> verified_;
};

}  // namespace watchdog::lint
