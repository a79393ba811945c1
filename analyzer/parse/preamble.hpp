// A preamble is a precompiled header of the dialect's prelude and of library headers. Plain data.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/xxhash.h>

#include <optional>
#include <string>
#include <vector>

#include "cache/members.hpp"
#include "cache/snapshot.hpp"

namespace watchdog::lint {

/// An identifier, by its hash. The top bit is clear, since a DenseMap reserves keys that have it.
using Word = std::uint64_t;
inline Word word_of(llvm::StringRef identifier) { return llvm::xxh3_64bits(identifier) >> 1U; }

struct PreambleFile {
  std::string path;
  /// Indices into `PreambleIndex::files`.
  std::vector<unsigned> includes;
  std::vector<Word> defines;
  /// The macros that it tests or undefines: a definition made before it is included can change it.
  std::vector<Word> heeds;
  /// The names that it looked for in the include path.
  std::vector<std::string> lookups;
  bool lacks_a_header = false;
};
WATCHDOG_MEMBERS(PreambleFile, path, includes, defines, heeds, lookups, lacks_a_header)

/// What a preamble holds, and all that it depends on.
struct PreambleIndex {
  /// The first stands for the command line and the prelude.
  std::vector<PreambleFile> files;
  /// Every identifier that the preprocessor saw, sorted. No other macro could have changed the preamble.
  std::vector<Word> identifiers;

  std::optional<Problem> error;
  Inputs inputs;
};
WATCHDOG_MEMBERS(PreambleIndex, files, identifiers, error, inputs)

/// A preamble as one unit may use it.
struct Preamble {
  llvm::StringRef precompiled;
  /// The #include lines that follow the prelude. A pass has to hide those that its unit does not have.
  llvm::StringRef libraries;
  const PreambleIndex* index = nullptr;
  /// The files that would read differently for this unit, since it has other headers for their lookups.
  std::vector<unsigned> misread;
  /// Of `precompiled`. Empty in a run that has no cache.
  std::string checksum;
};

}  // namespace watchdog::lint
