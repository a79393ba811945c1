#pragma once

#include "launches/launch_facts.hpp"
#include "parse/parsed_unit.hpp"

namespace clang {
class Preprocessor;
}

namespace watchdog::lint {

/// Made before a pass starts. The preprocessor has to last until `collect`, which asks it about macros.
class LaunchCollector {
 public:
  LaunchCollector(clang::Preprocessor& preprocessor, const SourceMap& sources)
      : preprocessor_(preprocessor), sources_(sources) {}

  /// Adds this pass's facts to those of the unit's earlier passes.
  void collect(const ParsedUnit& unit, LaunchFacts& facts);

 private:
  clang::Preprocessor& preprocessor_;
  const SourceMap& sources_;
};

}  // namespace watchdog::lint
