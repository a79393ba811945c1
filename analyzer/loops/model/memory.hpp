#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

#include "loops/terms/terms.hpp"

namespace watchdog::lint {

/// A point in a function: the condition for getting there, and the objects that have been written.
struct State {
  Term path = nullptr;
  /// Sorted by the object's id.
  std::vector<std::pair<Term, Term>> values;

  bool is_dead() const { return path->is(0); }
};

/// Objects and their parts. An object is a variable, or all that one pointer reaches. Distinct pointers are
/// taken to reach distinct objects.
class Memory {
 public:
  explicit Memory(Terms& terms) : state{terms.yes}, terms_(terms) {}

  enum class Sharing {
    /// A local variable.
    own,
    /// Behind a reference, `this` or a helper's pointer. It keeps what was stored.
    borrowed,
    /// Other threads write it too, so a store tells nothing about the next load.
    shared,
  };
  Term new_variable(llvm::StringRef name, Sharing sharing, unsigned origins = 0);
  void share(Term object) { shared_.insert(object); }
  static bool is_local(Term place);

  Term member(Term place, Term key);
  Term address_of(Term place);
  Term dereference(Term pointer);
  /// Notes that `pointer`, a new symbol, reaches the same object as `earlier`.
  void inherit_target(Term pointer, Term earlier);

  Term load(Term place, Sort sort) { return load(state, place, sort); }
  Term load(const State& from, Term place, Sort sort);
  /// As the program does: with what follows for aliases and for other threads, and noted in `writes`.
  void assign(Term place, Term value, Sort sort);
  void set(Term place, Term value);
  /// Gives the place an unknown value.
  void spoil(Term place);
  /// For a pointer that is handed to code out of sight.
  void spoil_target(Term pointer);
  /// Notes that code out of sight now knows the local variables whose addresses are in `value`.
  void escape(Term value);
  void spoil_escaped();
  /// How many of the variables made before `epoch` have escaped.
  std::size_t escaped_count(unsigned epoch) const {
    return llvm::count_if(escaped_, [&](Term place) { return place->epoch < epoch; });
  }
  /// Forgets the local variables that were made since `epoch`.
  void close_scope(unsigned epoch);

  /// Joins two states whose paths exclude each other.
  State merge(State one, State other);

  struct Write {
    Term place;
    Sort sort;
  };
  State state;
  std::vector<Write> writes;

 private:
  Term contents(const State& from, Term object);
  Term target_of(Term pointer);
  Term replaced(Term aggregate, llvm::ArrayRef<Term> keys, Term value);

  Terms& terms_;
  llvm::DenseSet<Term> shared_;
  llvm::SetVector<Term> escaped_;
  Terms::Replacements targets_;
};

}  // namespace watchdog::lint
