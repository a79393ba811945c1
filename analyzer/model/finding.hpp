// What the linter says about a program. Plain data, free of Clang.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "model/rule.hpp"

namespace watchdog::lint {

/// A position in a file as the user saved it. The path is absolute and free of links; line and
/// column count from 1, the column in bytes after any byte order mark.
struct Location {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  auto operator<=>(const Location&) const = default;
};

struct Note {
  Location location;
  std::string message;
  auto operator<=>(const Note&) const = default;
};

/// Text to insert at a byte offset of the finding's file.
struct Insertion {
  unsigned offset = 0;
  std::string text;
  auto operator<=>(const Insertion&) const = default;
};

struct Finding {
  Rule rule{};
  Location location;
  std::string message;
  /// The enclosing function, as a person would name it.
  std::string function;
  std::vector<Note> notes;
  std::string remedy;
  /// What --fix inserts. Where that is nothing, `no_fix_reason` may say why.
  std::vector<Insertion> fix;
  std::string no_fix_reason;
  /// The `fingerprint` of the text that the offsets in `fix` refer to.
  std::uint64_t fix_fingerprint = 0;
};

/// A loop, recursive call, kernel or launch that was judged, whatever the verdict.
struct Site {
  Location location;
  std::string kind;
  std::string verdict;
  std::string reason;
  auto operator<=>(const Site&) const = default;
};

struct Verdicts {
  std::vector<Finding> findings;
  std::vector<Site> sites;
};

}  // namespace watchdog::lint
