// Tells from a file's text alone whether parsing it can answer a question about a function.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <array>

#include "launches/questions.hpp"

namespace watchdog::lint {

/// The words among the questions that a text has.
struct Answers {
  std::set<llvm::StringRef> defined;
  /// Anything but a prototype: a call, an address, a macro's body, a definition.
  std::set<llvm::StringRef> used;
};

// A null character must follow each `text` here.

/// Whether the word is there, outside comments and strings.
bool has_word(llvm::StringRef text, llvm::StringRef word);

/// Whether the text defines the program's `main`, whatever the flags.
bool surely_defines_main(llvm::StringRef text);

class Mentions {
 public:
  explicit Mentions(const Questions& questions);

  /// Errs towards yes, except where a macro puts the function's name together.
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
