// Where new text goes in a file, and how it is laid out.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>

#include "fix/fix_facts.hpp"

namespace watchdog::lint {

inline constexpr llvm::StringLiteral check_header = "watchdog_guard/check.cuh";

/// Byte offsets in a file.
struct Extent {
  unsigned begin = 0;
  unsigned end = 0;
};

/// Makes room after a `statement`, which ends after its semicolon. If it is a body without braces, `head`
/// is the `if (...)`, `else` or loop header before it.
Opening open_after(llvm::StringRef text, Extent statement, std::optional<Extent> head);

/// Includes `check_header` after the includes that the file starts with. Empty if it is there already.
/// A null character must follow `text`.
Insertion include_check_header(llvm::StringRef text);

/// Tells whether a file is still as it was parsed.
std::uint64_t fingerprint(llvm::StringRef text);

}  // namespace watchdog::lint
