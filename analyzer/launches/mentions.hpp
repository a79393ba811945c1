// Tells from a file's text alone whether parsing it can answer a question about a function.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/ADT/StringSet.h>

#include <array>
#include <set>

#include "cache/snapshot.hpp"

namespace watchdog::lint {

/// The wanted words that a text has.
struct Answers {
  std::set<llvm::StringRef> defined;
  /// Anything but a prototype: a call, an address, a macro's body, a definition.
  std::set<llvm::StringRef> used;
};

// A null character must follow each `text` here.

/// Whether the text defines the program's `main`, whatever the flags.
bool surely_defines_main(llvm::StringRef text);

/// The names of the functions whose definitions or uses are wanted.
struct Words {
  llvm::StringSet<> definitions;
  llvm::StringSet<> uses;
};

class Mentions {
 public:
  explicit Mentions(Words words);

  /// Errs towards yes, except where a macro puts the function's name together.
  Answers find_in(llvm::StringRef text) const;

 private:
  /// A quick test that spares most files the lexer.
  bool may_answer(llvm::StringRef text) const;
  [[gnu::pure]] bool may_answer_at(llvm::StringRef text, std::size_t start) const;
  /// A hash of the last `width_` letters, which rules out nearly every position in a file.
  std::size_t slot_of(std::uint64_t letters) const;

  static constexpr unsigned slot_bits = 14;
  Words words_;
  std::size_t width_ = sizeof(std::uint64_t);
  std::array<bool, 1U << slot_bits> starts_a_word_{};
};

/// What a run has found in the project's files, so that they are searched for each word once.
class MentionIndex {
 public:
  explicit MentionIndex(Snapshot& texts) : texts_(texts) {}

  /// Afterwards each file of any call has been searched for each word of any call.
  void search(Words words, llvm::ArrayRef<llvm::StringRef> files);
  const Answers& in(llvm::StringRef file) { return answers_[file]; }

  /// Whether the word is there, outside comments and strings.
  bool has_word(llvm::StringRef file, llvm::StringRef word);

  bool has_main(llvm::StringRef file);

 private:
  void add_answers(const Words& words, llvm::ArrayRef<llvm::StringRef> files);

  Snapshot& texts_;
  Words searched_;
  llvm::StringMap<Answers> answers_;
  /// By word, then by file.
  llvm::StringMap<llvm::StringMap<bool>> has_word_;
  llvm::StringMap<bool> has_main_;
};

}  // namespace watchdog::lint
