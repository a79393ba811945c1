// What --fix has to know of a translation unit. Plain data, free of Clang and independent of the settings.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "launches/flow.hpp"
#include "model/finding.hpp"

namespace watchdog::lint {

/// A statement with which a file checks CUDA statuses, and which could be repeated elsewhere.
/// Whether it really checks, and never waits, is for the whole-project join to say.
struct Idiom {
  enum class Kind : std::uint8_t { reads_last_error, takes_runtime_status, takes_driver_status };
  Kind kind{};
  /// Without the semicolon. `{0}` stands for the status and `{1}` for a message.
  std::string pattern;
  /// How often the file has it, and how often that is for the last-error status.
  unsigned uses = 0;
  unsigned last_error_uses = 0;
  /// One use: an index into `LaunchFacts::functions`, its extent, and the step that yields the status
  /// or, for `reads_last_error`, comes first.
  unsigned function = 0;
  Position begin;
  Position end;
  unsigned step = 0;
  bool operator==(const Idiom&) const = default;
};

/// A macro of the project that the settings could name.
struct CheckMacro {
  std::string name;
  bool takes_status = false;
  bool operator==(const CheckMacro&) const = default;
};

struct FixFile {
  std::uint64_t fingerprint = 0;
  /// Whether our own header can be included: not from C, and not inside a namespace.
  bool can_include = false;
  /// Includes it. Empty if the file does so already.
  Insertion include;
  bool operator==(const FixFile&) const = default;
};

/// The text that makes room for a new statement after an existing one.
struct Opening {
  /// An opening brace, if the existing statement is a body that has none.
  Insertion brace;
  /// What goes before the new statement, and what after it.
  Insertion before;
  std::string after;
  bool operator==(const Opening&) const = default;
};

/// Where the check of one launch or wait goes.
struct FixPlace {
  /// Why there is no safe place. If this is set, nothing else is.
  std::string obstacle;
  /// An index into `FixFacts::files`.
  int file = none;
  Opening opening;
  /// Whether the statement is the call and nothing else.
  bool is_bare = false;
  /// If it is bare and returns a status, the offsets at which it starts and ends; otherwise zero.
  unsigned call_begin = 0;
  unsigned call_end = 0;
  bool is_driver_call = false;
  /// The indices of the `FixFacts::idioms` that compile here.
  std::vector<unsigned> idioms;
  /// The run of `FixFacts::macros` that are defined by here.
  unsigned first_macro = 0;
  unsigned macros = 0;
  bool operator==(const FixPlace&) const = default;
};

struct FixFacts {
  std::vector<FixFile> files;
  std::vector<Idiom> idioms;
  /// In the order of their definition.
  std::vector<CheckMacro> macros;
  bool operator==(const FixFacts&) const = default;
};

}  // namespace watchdog::lint
