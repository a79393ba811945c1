// What one parse of a translation unit leaves behind. Plain data, free of Clang.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "launches/launch_facts.hpp"
#include "model/finding.hpp"

namespace watchdog::lint {

/// One judgement of a loop, recursive call or kernel. Templates and headers give a site several.
struct LoopFact {
  /// Where judgements of one site differ, those with the strongest evidence count.
  enum class Evidence { dead_code, uninstantiated, compiled };
  Evidence evidence = Evidence::compiled;
  Site site;
  std::optional<Finding> finding;
};

/// The loops in what a unit's kernel templates instantiate, as `HeldKernels` keeps them.
struct KernelFacts {
  std::string fingerprint;
  std::vector<LoopFact> loops;
};

enum class Status { ok, partial, failed };

/// Why a file could not be read in full.
struct Problem {
  Location location;
  std::string message;
  std::string remedy;
  bool operator==(const Problem&) const = default;
};

/// How a unit was read, which tells how best to read it after an edit.
struct Hints {
  /// Whether host code needed a parse besides those of device code.
  bool had_host_pass = false;
  bool had_legacy_prelude = false;
  bool lacked_a_header = false;
  bool followed_an_edit = false;
  /// The directives of its shared head, if it had one.
  std::string shared_head;
  /// How much header text a pass had to parse, at most.
  std::size_t header_bytes = 0;
};

struct UnitFacts {
  Status status = Status::ok;
  std::vector<Problem> problems;
  /// The project's own files that were read, the main file included. Sorted.
  std::vector<std::string> own_files;
  std::vector<LoopFact> loops;
  LaunchFacts launches;
  Hints hints;

  bool has_read(const std::string& file) const { return std::ranges::binary_search(own_files, file); }
};

/// Null for a unit that has not been read.
using SharedFacts = std::shared_ptr<const UnitFacts>;

}  // namespace watchdog::lint
