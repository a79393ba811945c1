// Tells from a file's text alone whether parsing it can answer a question about a function.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <array>

#include "launches/program.hpp"

namespace watchdog::lint {

struct Answers {
  bool has_definition = false;
  /// Anything but a prototype: a call, an address, a macro's body, a definition.
  bool has_use = false;
};

class Mentions {
 public:
  explicit Mentions(const Questions& questions);

  /// Errs towards yes, except where a macro puts the function's name together. A null character must
  /// follow `text`.
  Answers find_in(llvm::StringRef text) const;

 private:
  /// A quick test that spares most files the lexer.
  bool may_answer(llvm::StringRef text) const;
  /// A hash of the first `width_` letters, which rules out nearly every position in a file.
  std::size_t slot_of(llvm::StringRef text) const;

  static constexpr unsigned slot_bits = 14;
  const Questions& questions_;
  std::size_t width_ = sizeof(std::uint64_t);
  std::array<bool, 1U << slot_bits> starts_a_word_{};
};

}  // namespace watchdog::lint
