#pragma once

#include "launches/launch_facts.hpp"
#include "parse/parsed_unit.hpp"

namespace clang {
class Preprocessor;
}

namespace watchdog::lint {

/// Made before a pass starts, so that it can watch the preprocessor.
class LaunchCollector {
 public:
  LaunchCollector(clang::Preprocessor& /*preprocessor*/, const SourceMap& /*sources*/) {}

  /// Adds this pass's facts to those of the unit's earlier passes.
  void collect(const ParsedUnit& /*unit*/, LaunchFacts& /*facts*/) {}
};

}  // namespace watchdog::lint
