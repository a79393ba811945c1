#include "loops/prover/witness.hpp"

#include <llvm/ADT/SetVector.h>

#include <set>

namespace watchdog::lint {
namespace {

using Number = std::optional<Int>;

constexpr std::size_t max_inputs = 6;
constexpr std::size_t max_trials = 400;
/// Enough for a 16-bit counter to come round. Later trials get fewer, as the total runs out.
constexpr std::size_t max_rounds = 200'000;
constexpr std::size_t max_operations = 3'000'000;
constexpr std::size_t min_rounds = 80;

/// Terms, flattened so that each comes after its arguments and a round is one pass over an array.
class Program {
 public:
  /// `definition` gives the term that a symbol stands for, or null.
  std::size_t add(Term term, llvm::function_ref<Term(Term)> definition) {
    if (const auto known = slots_.find(term); known != slots_.end()) return known->second;
    Step step{term};
    if (const Term meaning = term->op == Op::symbol ? definition(term) : nullptr) {
      const std::size_t slot = add(meaning, definition);
      return slots_[term] = slot;
    }
    for (const Term argument : term->is_opaque() ? llvm::ArrayRef<Term>() : term->args)
      step.args.push_back(add(argument, definition));
    steps_.push_back(std::move(step));
    values.emplace_back();
    return slots_[term] = steps_.size() - 1;
  }

  void run() {
    for (const auto& [slot, step] : llvm::enumerate(steps_)) {
      if (!step.term->is_opaque()) values[slot] = calculate(step);
    }
  }

  std::size_t size() const { return steps_.size(); }
  Term term(std::size_t slot) const { return steps_[slot].term; }

  std::vector<Number> values;

 private:
  struct Step {
    Term term;
    llvm::SmallVector<std::size_t, 3> args;
  };

  Number calculate(const Step& step) {
    const Term term = step.term;
    if (term->is_constant()) return term->value;
    if (term->op == Op::choice) {
      const Number test = values[step.args[0]];
      if (test) return values[step.args[*test != 0 ? 1 : 2]];
      return values[step.args[1]] == values[step.args[2]] ? values[step.args[1]] : std::nullopt;
    }
    llvm::SmallVector<Int, 4> args;
    const bool is_junction = term->op == Op::all || term->op == Op::any;
    for (const std::size_t slot : step.args) {
      if (is_junction && values[slot] == Int{term->op == Op::any}) return values[slot];
      if (values[slot]) args.push_back(*values[slot]);
    }
    if (args.size() < step.args.size()) return std::nullopt;
    return is_junction ? Int{term->op == Op::all} : operate(term, args);
  }

  /// Nothing where C leaves the result undefined, other than by overflow.
  static Number operate(Term term, llvm::ArrayRef<Int> args) {
    Int result = term->op == Op::sum ? term->value : 1;
    switch (term->op) {
      case Op::sum:
        for (const auto [value, factor] : llvm::zip(args, term->factors))
          result += Range::times(value, factor);
        return magnitude(result) < Range::infinity / 2 ? Number(result) : std::nullopt;
      case Op::product:
        for (const Int value : args) result = Range::times(result, value);
        return magnitude(result) < Range::infinity ? Number(result) : std::nullopt;
      case Op::quotient:
        return args[1] == 0 ? std::nullopt : Number(args[0] / args[1]);
      case Op::remainder:
        return args[1] == 0 ? std::nullopt : Number(args[0] % args[1]);
      case Op::floor_quotient:
        return args[1] <= 0 ? std::nullopt : Number(floor_quotient(args[0], args[1]));
      case Op::power_of_two:
        return args[0] < 0 || args[0] > 31 ? std::nullopt : Number(power(static_cast<unsigned>(args[0])));
      case Op::wrap:
        return term->range.contains(args[0]) ? args[0] : term->range.wrapped(args[0]);
      case Op::bit_and:
        return args[0] & args[1];
      case Op::bit_or:
        return args[0] | args[1];
      case Op::bit_xor:
        return args[0] ^ args[1];
      case Op::at_most_zero:
        return args[0] <= 0;
      case Op::is_zero:
      case Op::negation:
        return args[0] == 0;
      default:
        return std::nullopt;
    }
  }

  std::vector<Step> steps_;
  llvm::DenseMap<Term, std::size_t> slots_;
};

std::vector<Int> likely_values(Term input, llvm::ArrayRef<Int> constants) {
  llvm::SetVector<Int, std::vector<Int>, std::set<Int>> values;
  // A parameter of 0 is the dullest way to hang a loop, so it comes late.
  const std::array<Int, 3> first =
      input->has(from_thread) ? std::array<Int, 3>{0, 1, 2} : std::array<Int, 3>{1, 2, -1};
  values.insert_range(first);
  values.insert_range(std::array<Int, 4>{0, 3, input->range.high, input->range.low});
  for (const Int constant : constants) values.insert_range(std::array<Int, 2>{constant, constant + 1});
  std::vector<Int> in_range = values.takeVector();
  std::erase_if(in_range, [&](Int value) { return !input->range.contains(value); });
  return in_range;
}

class Search {
 public:
  Search(FunctionModel& model, const Loop& loop) : model_(model), loop_(loop) {
    repeats_ = add(loop.repeats);
    for (std::size_t slot = 0; slot < program_.size(); ++slot) {
      const Variable* variable = loop.variable(program_.term(slot));
      if (variable && variable->sort.is_integer())
        cells_.push_back({slot, add(variable->first), add(variable->next)});
    }
    for (const Term guard : conjuncts(loop.entered)) guards_.push_back(add(guard));
    for (std::size_t slot = 0; slot < program_.size(); ++slot) {
      const Term term = program_.term(slot);
      const bool is_input = term->op == Op::symbol && term->epoch == 0 && !term->is_pointer &&
                            term->range.is_finite() && !term->has(from_template | from_error);
      if (is_input && inputs_.size() < max_inputs) inputs_.push_back(slot);
      if ((term->op == Op::sum || term->is_constant()) && constants_.size() < 4 && magnitude(term->value) > 3)
        constants_.push_back(magnitude(term->value));
    }
    for (const Term axiom : model.axioms) axioms_.push_back(add(axiom));
  }

  std::optional<Witness> run() {
    if (loop_.repeats->is(1)) return Witness{.has_no_exit = true};
    std::vector<std::vector<Int>> choices;
    choices.reserve(inputs_.size());
    for (const std::size_t slot : inputs_) choices.push_back(likely_values(program_.term(slot), constants_));
    // Combinations go by the sum of their ranks, so the likeliest come first.
    for (std::size_t total = 0; total < 32 && trials_ < max_trials; ++total) {
      if (std::optional<Witness> witness = try_ranks(choices, 0, total)) return witness;
    }
    return std::nullopt;
  }

 private:
  struct Cell {
    std::size_t now;
    std::size_t first;
    std::size_t next;
  };

  /// The loops around this one are taken in their first round.
  std::size_t add(Term term) {
    return program_.add(term, [&](Term symbol) -> Term {
      for (const Loop& outer : model_.loops) {
        if (const Variable* variable = outer.contains(loop_) ? outer.variable(symbol) : nullptr)
          return variable->first;
      }
      return nullptr;
    });
  }

  std::optional<Witness> try_ranks(const std::vector<std::vector<Int>>& choices, std::size_t input,
                                   std::size_t rest) {
    if (input == inputs_.size()) return rest == 0 && trials_++ < max_trials ? trial() : std::nullopt;
    for (std::size_t rank = 0; rank <= rest && rank < choices[input].size() && trials_ < max_trials; ++rank) {
      program_.values[inputs_[input]] = choices[input][rank];
      if (std::optional<Witness> witness = try_ranks(choices, input + 1, rest - rank)) return witness;
    }
    return std::nullopt;
  }

  std::optional<Witness> trial() {
    std::vector<Number>& values = program_.values;
    program_.run();
    if (llvm::any_of(guards_, [&](std::size_t slot) { return values[slot] != Int{1}; }) ||
        llvm::any_of(axioms_, [&](std::size_t slot) { return values[slot] == Int{0}; }))
      return std::nullopt;
    std::vector<Number> state;
    state.reserve(cells_.size());
    for (const Cell& cell : cells_) state.push_back(values[cell.first]);

    // Brent's method: compare with the state of the last round whose number was a power of two.
    const std::size_t rounds = std::clamp(operations_left_ / 2 / program_.size(), min_rounds, max_rounds);
    std::vector<Number> remembered = state;
    for (std::size_t round = 1, since = 0; round <= rounds; ++round) {
      for (const auto [cell, value] : llvm::zip(cells_, state)) values[cell.now] = value;
      program_.run();
      operations_left_ -= std::min(operations_left_, program_.size());
      if (values[repeats_] != Int{1}) return std::nullopt;
      for (const auto [cell, value] : llvm::zip(cells_, state)) value = values[cell.next];
      if (state == remembered) return witness(state, round - since);
      if ((round & (round - 1)) == 0) std::tie(remembered, since) = std::tuple(state, round);
    }
    return std::nullopt;
  }

  Witness witness(const std::vector<Number>& state, std::size_t period) const {
    Witness result{.period = period};
    for (const std::size_t slot : inputs_)
      result.inputs.emplace_back(program_.term(slot), *program_.values[slot]);
    for (const auto [cell, value] : llvm::zip(cells_, state)) {
      if (value) result.state.emplace_back(program_.term(cell.now), *value);
    }
    return result;
  }

  FunctionModel& model_;
  const Loop& loop_;
  Program program_;
  std::size_t repeats_ = 0;
  std::vector<Cell> cells_;
  std::vector<std::size_t> guards_;
  std::vector<std::size_t> axioms_;
  std::vector<std::size_t> inputs_;
  std::vector<Int> constants_;
  std::size_t trials_ = 0;
  std::size_t operations_left_ = max_operations;
};

}  // namespace

std::optional<Witness> find_witness(FunctionModel& model, const Loop& loop) {
  if (loop.calls_unknown) return std::nullopt;
  return Search(model, loop).run();
}

}  // namespace watchdog::lint
