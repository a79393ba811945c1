// Symbolic values. Arithmetic is that of the mathematical integers; a C type shows only where a value is
// wrapped into it. A condition is a term that is 0 or 1. Equal terms are the same object.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include <vector>

#include "loops/terms/range.hpp"

namespace watchdog::lint {

enum class Op : unsigned char {
  constant,
  symbol,
  /// `value` plus each argument times its factor.
  sum,
  product,
  /// Rounds toward zero, as C does.
  quotient,
  remainder,
  /// Rounds down, as a right shift does.
  floor_quotient,
  power_of_two,
  /// Converts to the integer type whose values are `range`.
  wrap,
  // These take operands that are not negative.
  bit_and,
  bit_or,
  bit_xor,
  /// The position of the lowest, or highest, set bit, counted from 1; 0 if there is none.
  lowest_bit,
  highest_bit,
  /// condition ? then : otherwise
  choice,

  at_most_zero,
  is_zero,
  negation,
  all,
  any,

  /// A key that names a member.
  field,
  /// An object, and the keys of a part of it. It serves both as an lvalue and as a pointer.
  place,
  /// The part of an aggregate at a key.
  select,
  /// An aggregate with the part at a key replaced.
  store,
  /// A floating-point constant, whose bits are in `value`.
  real,
  /// A function of its arguments, of which only the name and the range are known.
  apply,
};

/// What a value was computed from. A term has the origins of all its parts.
enum Origin : unsigned {
  from_parameter = 1U << 0,
  from_template = 1U << 1,
  from_block_shape = 1U << 2,
  from_grid_shape = 1U << 3,
  from_thread = 1U << 4,
  /// The value of a variable at the top of some loop's round.
  from_counter = 1U << 5,
  from_memory = 1U << 6,
  /// A volatile or atomic read.
  from_other_threads = 1U << 7,
  from_clock = 1U << 8,
  from_float = 1U << 9,
  from_unknown = 1U << 10,
  /// The address of a local variable.
  from_local = 1U << 11,
  /// Code that did not parse.
  from_error = 1U << 12,
};

struct Node;
using Term = const Node*;

struct Node {
  Op op = Op::constant;
  /// Whether this very term, and not some part of it, is a pointer.
  bool is_pointer = false;
  unsigned origins = 0;
  /// Rises with each term made, and orders arguments the same way on every run.
  unsigned id = 0;
  /// When the newest symbol in the term was made. 0 for what is known on entry to the function.
  unsigned epoch = 0;
  Int value = 0;
  Range range;
  llvm::StringRef name;
  llvm::ArrayRef<Term> args;
  llvm::ArrayRef<Int> factors;

  bool is_constant() const { return op == Op::constant; }
  bool is(Int number) const { return is_constant() && value == number; }
  bool is_condition() const { return Op::at_most_zero <= op && op <= Op::any; }
  /// To the solver, an unknown number.
  bool is_opaque() const { return op == Op::symbol || op >= Op::field; }
  bool applies(llvm::StringRef function) const { return op == Op::apply && name == function; }
  bool has(unsigned origin) const { return (origins & origin) != 0; }
};

/// Calls `visit` once on each distinct part of `term`, and goes into those for which it returns true.
void walk(Term term, llvm::function_ref<bool(Term)> visit);

std::vector<Term> parts_where(Term term, llvm::function_ref<bool(Term)> wanted);
bool mentions(Term term, Term part);

/// The conditions that must all hold for `condition` to.
llvm::ArrayRef<Term> conjuncts(const Term& condition);

/// The factor of `part` in a sum: 0 if it is not one of the summands.
Int factor_of(Term part, Term sum);

}  // namespace watchdog::lint
