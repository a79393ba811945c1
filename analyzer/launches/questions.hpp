// What was looked for while statuses were followed. Units that have it can change the verdicts.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <compare>
#include <set>
#include <string>

#include "launches/launch_facts.hpp"

namespace watchdog::lint {

struct Question {
  /// The unit that holds the call, or the function whose callers are wanted.
  std::size_t asker = 0;
  /// Null for all the functions of `copies_from`.
  const Callee* function = nullptr;
  bool is_virtual = false;
  /// For a function that each unit has a copy of, its file. Units that include it matter in any program.
  std::string copies_from;
  auto operator<=>(const Question&) const = default;
};

/// By `Callee::word`.
using QuestionsByWord = llvm::StringMap<std::set<Question>>;

struct Questions {
  QuestionsByWord definitions;
  QuestionsByWord uses;
};

}  // namespace watchdog::lint
