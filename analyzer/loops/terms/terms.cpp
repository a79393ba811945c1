#include "loops/terms/terms.hpp"

#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/SmallString.h>

#include <bit>
#include <cstdint>

namespace watchdog::lint {
namespace {

const Node zero{.id = 0, .value = 0, .range = {0, 0}};
const Node one{.id = 1, .value = 1, .range = {1, 1}};

/// Stores are looked through only so far, which keeps long unrolled code linear.
constexpr unsigned max_stores_searched = 64;

}  // namespace

unsigned Terms::NodeInfo::getHashValue(Term node) {
  auto hash = static_cast<std::uint64_t>(node->op);
  const auto mix = [&](std::uint64_t part) { hash = (std::rotl(hash, 23) ^ part) * 0x9E3779B97F4A7C15; };
  mix(static_cast<std::uint64_t>(node->value));
  for (const Term argument : node->args) mix(argument->id);
  for (const Int factor : node->factors) mix(static_cast<std::uint64_t>(factor));
  if (!node->name.empty()) mix(llvm::hash_value(node->name));
  return hash >> 32;
}

bool Terms::NodeInfo::isEqual(Term one, Term other) {
  if (one == other) return true;
  for (const Term marker : {getEmptyKey(), getTombstoneKey()}) {
    if (one == marker || other == marker) return false;
  }
  return one->op == other->op && one->value == other->value && one->args == other->args &&
         one->factors == other->factors && one->range == other->range && one->name == other->name &&
         one->is_pointer == other->is_pointer;
}

Terms::Terms() : no(&zero), yes(&one), nodes_{no, yes} {}

Term Terms::intern(Node node) {
  if (const auto known = nodes_.find(&node); known != nodes_.end()) return *known;
  for (const Term argument : node.args) {
    node.origins |= argument->origins;
    node.epoch = std::max(node.epoch, argument->epoch);
  }
  node.id = nodes_.size();
  node.name = node.name.copy(memory_);
  node.args = node.args.copy(memory_);
  node.factors = node.factors.copy(memory_);
  return *nodes_.insert(new (memory_.Allocate<Node>()) Node(node)).first;
}

Term Terms::make(Op op, llvm::ArrayRef<Term> args, Range range) {
  if (range.low == range.high && range.is_finite()) return constant(range.low);
  return intern({.op = op, .range = range, .args = args});
}

Term Terms::constant(Int value) {
  if (magnitude(value) >= Range::infinity) return fresh("", {}, from_unknown);
  return intern({.value = value, .range = {value, value}});
}

Term Terms::input(const llvm::Twine& name, Sort sort, unsigned origins) {
  llvm::SmallString<32> text;
  return intern(
      {Op::symbol, sort.is_pointer, origins, 0, 0, nodes_.size(), sort.range, name.toStringRef(text)});
}

Term Terms::fresh(const llvm::Twine& name, Sort sort, unsigned origins) {
  llvm::SmallString<32> text;
  return intern(
      {Op::symbol, sort.is_pointer, origins, 0, ++epoch_, nodes_.size(), sort.range, name.toStringRef(text)});
}

Term Terms::twin(Term symbol, Range range) {
  Node node = *symbol;
  node.value = nodes_.size();
  node.range = range;
  return intern(node);
}

Term Terms::field(llvm::StringRef name) { return intern({.op = Op::field, .name = name}); }

Term Terms::place(llvm::ArrayRef<Term> object_and_keys) {
  return intern({.op = Op::place, .is_pointer = true, .range = {1, power(62)}, .args = object_and_keys});
}

Term Terms::apply(llvm::StringRef function, llvm::ArrayRef<Term> args, Sort sort, unsigned origins) {
  return intern({.op = Op::apply,
                 .is_pointer = sort.is_pointer,
                 .origins = origins,
                 .range = sort.range,
                 .name = function,
                 .args = args});
}

Term Terms::real(double value) {
  return intern({.op = Op::real, .value = std::bit_cast<std::int64_t>(value)});
}

std::optional<double> Terms::as_real(Term term) {
  if (term->op != Op::real) return std::nullopt;
  return std::bit_cast<double>(static_cast<std::int64_t>(term->value));
}

Term Terms::store(Term aggregate, Term key, Term value) {
  if (aggregate->op == Op::store && aggregate->args[1] == key) aggregate = aggregate->args[0];
  return make(Op::store, {aggregate, key, value}, {});
}

Term Terms::empty_table(Range element) {
  return apply("$table", {constant(element.low), constant(element.high)});
}

Range Terms::range_of_elements(Term array, Range element) {
  std::optional<Range> stored;
  for (unsigned searched = 0; array->op == Op::store && searched < max_stores_searched; ++searched) {
    // Any other key may stand for a write to a part of an element.
    if (!array->args[1]->is_constant()) return element;
    stored = stored.value_or(array->args[2]->range) | array->args[2]->range;
    array = array->args[0];
  }
  const bool is_table =
      array->applies("$table") && array->args[0]->is(element.low) && array->args[1]->is(element.high);
  return is_table && stored && element.low <= stored->low && stored->high <= element.high ? *stored : element;
}

Term Terms::select(Term aggregate, Term key, Sort sort) {
  for (unsigned searched = 0; aggregate->op == Op::store && searched < max_stores_searched; ++searched) {
    const Term stored = aggregate->args[1];
    if (stored == key) return sort.is_integer() ? wrap(aggregate->args[2], sort.range) : aggregate->args[2];
    const bool both_fields = stored->op == Op::field && key->op == Op::field;
    if (!both_fields && subtract(stored, key)->range.contains(0)) break;
    aggregate = aggregate->args[0];
  }
  if (aggregate->is(0)) return sort.precision > 0 ? real(0) : no;
  if (sort.is_integer()) sort.range = range_of_elements(aggregate, sort.range);
  const Term result = intern(
      {.op = Op::select, .is_pointer = sort.is_pointer, .range = sort.range, .args = {aggregate, key}});
  if (aggregate->op != Op::choice) return result;
  // Remembered, since the branches of nested choices share most of their parts.
  if (const Term known = selections_.lookup(result)) return known;
  const Term then = select(aggregate->args[1], key, sort);
  const Term chosen = choice(aggregate->args[0], then, select(aggregate->args[2], key, sort));
  return selections_[result] = chosen;
}

Term Terms::rewrite(Term term, llvm::function_ref<Term(Term)> replace, Replacements& done) {
  if (term->is_constant()) return term;
  if (const Term known = done.lookup(term)) return known;
  Term result = replace(term);
  if (!result) {
    llvm::SmallVector<Term, 8> args;
    for (const Term argument : term->args) args.push_back(rewrite(argument, replace, done));
    result = term->args == llvm::ArrayRef(args) ? term : rebuild(term, args);
  }
  return done[term] = result;
}

Term Terms::rebuild(Term term, llvm::ArrayRef<Term> args) {
  switch (term->op) {
    case Op::sum:
      return sum(term->value, args, term->factors);
    case Op::product: {
      Term product = yes;
      for (const Term factor : args) product = multiply(product, factor);
      return product;
    }
    case Op::quotient:
      return quotient(args[0], args[1]);
    case Op::remainder:
      return remainder(args[0], args[1]);
    case Op::floor_quotient:
      return floor_quotient(args[0], args[1]);
    case Op::power_of_two:
      return power_of_two(args[0]);
    case Op::wrap:
      return wrap(args[0], term->range);
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor:
      return bitwise(term->op, args[0], args[1]);
    case Op::lowest_bit:
    case Op::highest_bit:
      return bit_position(term->op, args[0]);
    case Op::choice:
      return choice(truth(args[0]), args[1], args[2]);
    case Op::at_most_zero:
      return at_most_zero(args[0]);
    case Op::is_zero:
      return is_zero(args[0]);
    case Op::negation:
      return negation(args[0]);
    case Op::all:
      return all(args);
    case Op::any:
      return any(args);
    case Op::place:
      return place(args);
    case Op::select:
      return select(args[0], args[1], Sort::of(term));
    case Op::store:
      return store(args[0], args[1], args[2]);
    case Op::apply:
      return apply(term->name, args, Sort::of(term), term->origins);
    default:
      return term;
  }
}

}  // namespace watchdog::lint
