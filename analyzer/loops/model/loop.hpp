// A loop as a transition: the state at the top of some round, and the state at the top of the next.
#pragma once

#include <clang/Basic/SourceLocation.h>

#include <deque>
#include <vector>

#include "loops/terms/terms.hpp"

namespace watchdog::lint {

/// Something that the loop writes.
struct Variable {
  /// The symbol for its value at the top of a round.
  Term now = nullptr;
  Term first = nullptr;
  Term next = nullptr;
  Sort sort;
};

/// An atomicCAS in the loop.
struct Exchange {
  Term reached;
  Term address;
  Term expected;
  Term found;
  /// Whether `expected` was read from `address` in this round.
  bool reloaded;
};

struct Branch {
  Term condition;
  clang::SourceLocation location;
};

struct Loop {
  /// Its keyword, its backward goto, or the recursive call.
  clang::SourceLocation location;
  bool is_recursion = false;
  /// In a helper that was inlined. It is judged where the helper is.
  bool is_inlined = false;
  /// A range-for over a library's range, whose iterators are trusted to meet.
  bool walks_library_range = false;
  /// It holds code that did not parse.
  bool is_damaged = false;
  /// It calls code that is out of sight, and that might end the kernel.
  bool calls_unknown = false;

  /// Symbols from `begin` up to `end` belong to one round.
  unsigned begin = 0;
  unsigned end = 0;
  std::vector<Variable> variables;
  /// The condition under which the loop is reached.
  Term entered = nullptr;
  /// Under which a round, once begun, comes back to the top.
  Term repeats = nullptr;
  /// What is known to hold in the last round.
  Term leaves = nullptr;

  std::vector<Exchange> exchanges;
  std::vector<Branch> branches;
  /// The array elements that it reads.
  std::vector<Term> elements_read;

  bool varies(Term term) const { return term->epoch >= begin; }
  bool contains(const Loop& other) const { return begin < other.begin && other.begin < end; }
  const Variable* variable(Term now) const {
    const auto found = std::ranges::find(variables, now, &Variable::now);
    return found == variables.end() ? nullptr : &*found;
  }
};

/// The loops of one function.
struct FunctionModel {
  Terms terms;
  /// Inner loops come before the loop around them.
  std::deque<Loop> loops;
  /// True of every launch, such as threadIdx.x < blockDim.x.
  std::vector<Term> axioms;
  /// A helper was too large to inline at this effort.
  bool skipped_a_helper = false;
  /// Why the function could not be followed to its end, if it could not.
  const char* obstacle = nullptr;
};

/// Names of applied functions that the prover knows. The '$' keeps them out of messages.
namespace known {
inline constexpr llvm::StringLiteral contents = "$contents";
/// The truth of a condition across the threads of a warp or a block. Takes the condition and a new symbol.
inline constexpr llvm::StringLiteral vote = "$vote";
}  // namespace known

}  // namespace watchdog::lint
