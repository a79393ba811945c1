// A head is the directives that a source file begins with, precompiled on top of its preamble. Plain data.
#pragma once

#include <clang/Basic/SourceLocation.h>

#include <string>
#include <vector>

#include "parse/preamble.hpp"

namespace watchdog::lint {

using SourceLocations = std::vector<clang::SourceLocation>;

struct HiddenMacro {
  std::string name;
  bool was_defined = false;
};
WATCHDOG_MEMBERS(HiddenMacro, name, was_defined)

struct VisibilityNotes {
  /// Indices into `PreambleIndex::files`.
  std::vector<unsigned> visible_files;
  std::vector<HiddenMacro> hidden_macros;
  std::vector<Word> settings;
};
WATCHDOG_MEMBERS(VisibilityNotes, visible_files, hidden_macros, settings)

/// See `ArchDependence` and `ArchThresholds`.
struct DependenceNotes {
  std::vector<std::string> macros;
  SourceLocations code;
  std::vector<unsigned> from;
  std::vector<unsigned> exact;
  bool features = false;
};
WATCHDOG_MEMBERS(DependenceNotes, macros, code, from, exact, features)

/// What an `Observer` had seen by the end of a head. Locations and declarations are numbered as in its bytes.
struct HeadNotes {
  /// Without the file that holds the directives.
  std::vector<std::string> own_files;
  std::vector<Problem> missing_headers;
  SourceLocations files_with_bodies;
  SourceLocations site_tokens;
  std::vector<std::uint64_t> declarations;
  std::vector<std::uint64_t> instantiations;
  std::vector<std::string> macros;
  VisibilityNotes visibility;
  DependenceNotes dependence;
};
WATCHDOG_MEMBERS(HeadNotes, own_files, missing_headers, files_with_bodies, site_tokens, declarations,
                 instantiations, macros, visibility, dependence)

struct Head {
  /// The whole source file, as Clang is to read it, and how many of its bytes the head stands for.
  std::string source;
  unsigned size = 0;
  /// As in `HeadText`.
  std::vector<std::string> chain;
  std::shared_ptr<const llvm::MemoryBuffer> storage;
  llvm::StringRef precompiled;
  HeadNotes notes;
};

}  // namespace watchdog::lint
