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
};
WATCHDOG_MEMBERS(PreambleFile, path, includes, defines, heeds)

/// What a preamble holds, and all that it depends on.
struct PreambleIndex {
  /// The first stands for the command line and the prelude.
  std::vector<PreambleFile> files;
  /// Every identifier that the preprocessor saw, sorted. No other macro could have changed the preamble.
  std::vector<Word> identifiers;
  /// The names that it looked for in the include path.
  std::vector<std::string> include_names;
  std::optional<Problem> first_error;
  Inputs inputs;
};
WATCHDOG_MEMBERS(PreambleIndex, files, identifiers, include_names, first_error, inputs)

struct Preamble {
  llvm::StringRef precompiled;
  PreambleIndex index;
  /// It holds more than the prelude, so a pass has to hide what its unit does not include.
  bool has_libraries = false;
};

}  // namespace watchdog::lint
