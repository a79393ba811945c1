#include "loops/prover/smt.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringExtras.h>

#include <vector>

namespace watchdog::lint {
namespace {

constexpr std::size_t max_parts = 2000;
constexpr std::size_t max_parts_in_bits = 200;
constexpr unsigned max_width = 104;

/// `x`, if the term is 1 shifted to the lowest or the highest bit that is set in `x`.
Term owner_of_bit(Term term) {
  const Term exponent = term->op == Op::power_of_two ? term->args[0] : nullptr;
  if (!exponent || exponent->op != Op::sum || exponent->value != -1 ||
      exponent->factors != llvm::ArrayRef<Int>{1})
    return nullptr;
  const Term position = exponent->args[0];
  return position->op == Op::lowest_bit || position->op == Op::highest_bit ? position->args[0] : nullptr;
}

/// `bit`, if the term is `~bit`, in an unsigned type or in a signed one.
Term complemented(Term term) {
  if (term->op == Op::wrap) term = term->args[0];
  return term->op == Op::sum && term->value == -1 && term->factors == llvm::ArrayRef<Int>{-1} ? term->args[0]
                                                                                              : nullptr;
}

class Encoder {
 public:
  /// A width of 0 selects the integers.
  explicit Encoder(unsigned width)
      : width_(width), sort_(width == 0 ? "Int" : "(_ BitVec " + std::to_string(width) + ")") {}

  std::string encode(Term condition) {
    require(formula(condition));
    return std::move(text_);
  }

 private:
  using Text = std::string;

  static Text call(const Text& function, const std::vector<Text>& args) {
    return "(" + function + " " + llvm::join(args, " ") + ")";
  }
  Text op(const char* on_integers, const char* on_bits, const std::vector<Text>& args) const {
    return call(width_ == 0 ? on_integers : on_bits, args);
  }
  Text number(Int value) const {
    if (value < 0) return op("-", "bvneg", {number(-value)});
    return width_ == 0 ? to_string(value) : call("_", {"bv" + to_string(value), std::to_string(width_)});
  }
  Text at_most(const Text& one, const Text& other) const { return op("<=", "bvsle", {one, other}); }
  Text less(const Text& one, const Text& other) const { return op("<", "bvslt", {one, other}); }
  Text at_least(const Text& one, Int value) const { return at_most(number(value), one); }
  Text plus(const Text& one, const Text& other) const { return op("+", "bvadd", {one, other}); }
  Text times(Int factor, const Text& one) const {
    return factor == 1 ? one : op("*", "bvmul", {number(factor), one});
  }
  Text equals(const Text& one, Int value) const { return call("=", {one, number(value)}); }

  void require(const Text& fact) { text_ += "(assert " + fact + ")"; }
  void given(const std::vector<Text>& premises, const std::vector<Text>& facts) {
    require(call("=>", {call("and", premises), call("and", facts)}));
  }
  Text declare(const Text& sort) {
    const Text name = "v" + std::to_string(declared_++);
    text_ += call("declare-const", {name, sort});
    return name;
  }
  Text define(const Text& sort, const Text& value) {
    const Text name = declare(sort);
    require(call("=", {name, value}));
    return name;
  }
  Text unknown(Range range) {
    const Text name = declare(sort_);
    if (range.low > -Range::infinity) require(at_least(name, range.low));
    if (range.high < Range::infinity) require(at_most(name, number(range.high)));
    return name;
  }

  Text formula(Term term) {
    if (!term->is_condition()) return call("not", {equals(value(term), 0)});
    if (const auto known = names_.find(term); known != names_.end()) return known->second;
    Text text;
    if (term->op == Op::at_most_zero) {
      text = at_most(value(term->args[0]), number(0));
    } else if (term->op == Op::is_zero) {
      text = equals(value(term->args[0]), 0);
    } else {
      std::vector<Text> parts;
      for (const Term part : term->args) parts.push_back(formula(part));
      text = term->op == Op::negation ? call("not", parts)
                                      : define("Bool", call(term->op == Op::all ? "and" : "or", parts));
    }
    return names_[term] = text;
  }

  Text value(Term term) {
    if (term->is_constant()) return number(term->value);
    if (term->is_condition()) return call("ite", {formula(term), number(1), number(0)});
    if (const auto known = names_.find(term); known != names_.end()) return known->second;
    const Text name = term->is_opaque() ? unknown(term->range) : operation(term);
    return names_[term] = name;
  }

  Text operation(Term term) {
    if (term->op == Op::choice)
      return define(sort_, call("ite", {formula(term->args[0]), value(term->args[1]), value(term->args[2])}));
    std::vector<Text> args;
    for (const Term argument : term->args) args.push_back(value(argument));
    switch (term->op) {
      case Op::sum: {
        Text total = number(term->value);
        for (const auto [summand, factor] : llvm::zip(args, term->factors))
          total = plus(total, times(factor, summand));
        return total;
      }
      case Op::product:
        return product(term, args);
      case Op::wrap:
        return wrap(term, args[0]);
      case Op::quotient:
      case Op::floor_quotient:
      case Op::remainder:
        return term->args[1]->range.low > 0 && term->args[1]->is_constant()
                   ? division_by_constant(term, args[0])
                   : division(term, args[0], args[1]);
      case Op::power_of_two:
        return power_of_two(term, args[0]);
      case Op::lowest_bit:
      case Op::highest_bit:
        return bit_position(term, args[0]);
      default:
        return bitwise(term, args[0], args[1]);
    }
  }

  Text wrap(Term term, const Text& inner) {
    const Range type = term->range;
    const Range from = term->args[0]->range;
    if (width_ > 0) {
      const Text offset = call("bvand", {plus(inner, number(-type.low)), number(type.size() - 1)});
      return define(sort_, plus(offset, number(type.low)));
    }
    const Text result = unknown(type);
    if (Range{type.low - type.size(), type.high + type.size()}.contains(from)) {
      const Text below =
          call("ite", {less(inner, number(type.low)), plus(inner, number(type.size())), inner});
      require(call("=", {result, call("ite", {less(number(type.high), inner),
                                              plus(inner, number(-type.size())), below})}));
    } else {
      require(call("=", {inner, plus(result, times(type.size(), declare(sort_)))}));
    }
    return result;
  }

  Text product(Term term, const std::vector<Text>& args) {
    Text left = args[0];
    Range range = term->args[0]->range;
    for (std::size_t at = 1; at < args.size(); ++at) {
      range = at + 1 == args.size() ? term->range : range * term->args[at]->range;
      const Text result = unknown(range);
      for (const auto& [one, other] : {std::pair(left, args[at]), std::pair(args[at], left)}) {
        given({equals(one, 0)}, {equals(result, 0)});
        given({equals(one, 1)}, {call("=", {result, other})});
        given({at_least(one, 2), at_least(other, 0)}, {at_most(plus(other, other), result)});
        given({at_least(one, 1), less(other, number(0))}, {at_most(result, other)});
      }
      left = result;
    }
    return left;
  }

  Text division_by_constant(Term term, const Text& dividend) {
    const Int divisor = term->args[1]->value;
    const Int limit = term->args[0]->range.largest_magnitude();
    const Text quotient =
        unknown(limit == Range::infinity ? Range{} : Range{(-limit / divisor) - 1, limit / divisor});
    const Text rest = unknown({1 - divisor, divisor - 1});
    require(call("=", {dividend, plus(times(divisor, quotient), rest)}));
    if (term->op == Op::floor_quotient)
      require(at_least(rest, 0));
    else
      require(call("ite", {at_least(dividend, 0), at_least(rest, 0), at_most(rest, number(0))}));
    return term->op == Op::remainder ? rest : quotient;
  }

  Text division(Term term, const Text& dividend, const Text& divisor) {
    const Text result = unknown(term->range);
    const std::vector<Text> usual{at_least(dividend, 0), at_least(divisor, 1)};
    given(usual, {at_least(result, 0), at_most(result, dividend)});
    if (term->op == Op::remainder) {
      const Text opposite = times(-1, divisor);
      given({at_least(divisor, 1)}, {less(result, divisor), less(opposite, result)});
      given({less(divisor, number(0))}, {less(result, opposite), less(divisor, result)});
      given({usual[0], less(dividend, divisor)}, {call("=", {result, dividend})});
    } else {
      given(usual, {call("=", {equals(result, 0), less(dividend, divisor)})});
      given({usual[0], at_least(divisor, 2)}, {at_most(plus(result, result), dividend)});
      given({less(dividend, number(0)), usual[1]}, {at_most(result, number(0))});
    }
    return result;
  }

  Text power_of_two(Term term, const Text& exponent) {
    const Text result = unknown(term->range);
    const Text in_range = at_most(exponent, number(100));
    given({in_range}, {less(exponent, result)});
    given({call("not", {in_range})}, {equals(result, term->range.high)});
    if (const Term owner = owner_of_bit(term))
      given({at_least(value(owner), 1)}, {at_most(result, value(owner))});
    if (width_ > 0)
      given({at_least(exponent, 0), in_range}, {call("=", {result, call("bvshl", {number(1), exponent})})});
    return result;
  }

  Text bit_position(Term term, const Text& bits) {
    const Text result = unknown(term->range);
    given({at_least(bits, 0)}, {call("=", {equals(result, 0), equals(bits, 0)})});
    if (width_ == 0) return result;
    const Text bit = call("bvshl", {number(1), plus(result, number(-1))});
    const Text fact = term->op == Op::lowest_bit
                          ? call("=", {bit, call("bvand", {bits, call("bvneg", {bits})})})
                          : equals(call("bvlshr", {bits, plus(result, number(-1))}), 1);
    given({at_least(bits, 1)}, {fact});
    return result;
  }

  Text bitwise(Term term, const Text& one, const Text& other) {
    if (width_ > 0) {
      const char* function = term->op == Op::bit_and ? "bvand" : (term->op == Op::bit_or ? "bvor" : "bvxor");
      return define(sort_, call(function, {one, other}));
    }
    const Text result = unknown(term->range);
    const std::vector<Text> usual{at_least(one, 0), at_least(other, 0)};
    given(usual, {at_least(result, 0), at_most(result, plus(one, other))});
    if (term->op == Op::bit_and) given(usual, {at_most(result, one), at_most(result, other)});
    if (term->op == Op::bit_or) given(usual, {at_most(one, result), at_most(other, result)});
    // Clearing a bit that is set. In 64 bits, the solver would take too long to see it.
    for (const auto& [bits, mask] :
         {std::pair(term->args[0], term->args[1]), std::pair(term->args[1], term->args[0])}) {
      const Term bit = term->op == Op::bit_and ? complemented(mask) : mask;
      if (term->op != Op::bit_or && bit && owner_of_bit(bit) == bits)
        given({at_least(value(bits), 1)}, {call("=", {plus(result, value(bit)), value(bits)})});
    }
    return result;
  }

  unsigned width_;
  Text sort_;
  Text text_;
  unsigned declared_ = 0;
  llvm::DenseMap<Term, Text> names_;
};

}  // namespace

std::optional<std::string> to_smt(Term condition, Theory theory) {
  std::size_t parts = 0;
  Int largest = 128;
  bool has_bit_operation = false;
  bool has_product = false;
  walk(condition, [&](Term part) {
    ++parts;
    has_bit_operation |= Op::bit_and <= part->op && part->op <= Op::highest_bit;
    has_product |= part->op == Op::product;
    largest = std::max(largest, part->range.largest_magnitude());
    return !part->is_opaque();
  });
  if (theory == Theory::integers)
    return parts > max_parts ? std::nullopt : std::optional(Encoder(0).encode(condition));
  // Three bits to spare: the sign, and the sums inside the facts.
  unsigned width = 3;
  for (; largest > 0; largest >>= 1) ++width;
  // The facts about a product cost much in bits, and show nothing that they do not in integers.
  if (!has_bit_operation || has_product || parts > max_parts_in_bits || width > max_width)
    return std::nullopt;
  return Encoder(width).encode(condition);
}

}  // namespace watchdog::lint
