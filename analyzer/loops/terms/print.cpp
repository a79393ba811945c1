#include "loops/terms/print.hpp"

#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>

#include "loops/terms/terms.hpp"

namespace watchdog::lint {
namespace {

enum Binding { loose, additive, multiplicative, tight };

class Printer {
 public:
  std::string print(Term term, Binding around) {
    if (--parts_left_ < 0) return "...";
    const auto group = [&](Binding binding, const std::string& text) {
      return binding < around ? "(" + text + ")" : text;
    };
    switch (term->op) {
      case Op::constant:
        return to_string(term->value);
      case Op::real:
        return llvm::formatv("{0}", llvm::format("%g", *Terms::as_real(term)));
      case Op::symbol:
      case Op::field:
        return term->name.empty() ? "?" : term->name.str();
      case Op::sum:
        return group(term->args.size() == 1 && term->value == 0 ? multiplicative : additive, sum(term));
      case Op::product:
        return group(multiplicative, list(term->args, " * ", multiplicative));
      case Op::quotient:
      case Op::floor_quotient:
      case Op::remainder: {
        const std::string dividend = print(term->args[0], multiplicative);
        return group(multiplicative,
                     dividend + (term->op == Op::remainder ? " % " : " / ") + print(term->args[1], tight));
      }
      case Op::power_of_two:
        return group(loose, "1 << " + print(term->args[0], tight));
      case Op::bit_and:
        return group(loose, list(term->args, " & ", tight));
      case Op::bit_or:
        return group(loose, list(term->args, " | ", tight));
      case Op::bit_xor:
        return group(loose, list(term->args, " ^ ", tight));
      case Op::lowest_bit:
        return "ffs(" + print(term->args[0], loose) + ")";
      case Op::highest_bit:
        return "log2(" + print(term->args[0], loose) + ")";
      case Op::choice:
        return choice(term);
      case Op::select:
        return part(term->args[0], term->args[1]);
      case Op::apply:
        if (term->name.starts_with("$")) return term->args.empty() ? "?" : print(term->args[0], around);
        return term->name.str() + (term->args.empty() ? "" : "(" + list(term->args, ", ", loose) + ")");
      case Op::wrap:
      case Op::store:
      case Op::place:
        return print(term->args[0], around);
      default:
        return "?";
    }
  }

 private:
  std::string list(llvm::ArrayRef<Term> terms, const char* separator, Binding around) {
    std::string text;
    for (const Term term : terms) {
      const bool is_internal = term->op == Op::field && term->name.starts_with("$");
      if (!is_internal) text += (text.empty() ? "" : separator) + print(term, around);
    }
    return text;
  }

  std::string sum(Term term) {
    std::string text;
    const auto append = [&](Int factor, const std::string& summand) {
      if (!text.empty() || factor < 0) text += text.empty() ? "-" : (factor < 0 ? " - " : " + ");
      const std::string number = to_string(magnitude(factor));
      text += summand.empty() ? number : (number == "1" ? "" : number + " * ") + summand;
    };
    for (const int sign : {1, -1}) {
      for (const auto [summand, factor] : llvm::zip(term->args, term->factors)) {
        if (factor * sign > 0 && parts_left_ >= 0) append(factor, print(summand, multiplicative));
      }
      if (term->value * sign > 0) append(term->value, "");
    }
    return text;
  }

  std::string choice(Term term) {
    const llvm::ArrayRef<Term> sides = term->args.drop_front();
    const Term test = term->args[0];
    const char* name = "either";
    if (test->op == Op::at_most_zero) {
      const Term variable = sides[0]->is_constant() ? sides[1] : sides[0];
      const Int factor = factor_of(variable, test->args[0]) * (variable == sides[0] ? 1 : -1);
      if (factor != 0) name = factor > 0 ? "min" : "max";
    }
    return name + ("(" + list(sides, ", ", loose) + ")");
  }

  std::string part(Term aggregate, Term key) {
    const std::string whole = print(aggregate, tight);
    if (key->op == Op::field) {
      if (key->name.empty() || whole == "this") return key->name.empty() ? whole : key->name.str();
      const llvm::StringRef pointer = whole;
      return (pointer.ends_with("[0]") ? pointer.drop_back(3).str() + "->" : whole + ".") + key->name.str();
    }
    // In memory the key is the whole address.
    const std::string index = print(key, loose);
    llvm::StringRef offset = index;
    if (offset == whole) offset = "0";
    if (!offset.consume_front(whole + " + ")) offset.consume_back(" + " + whole);
    return whole + "[" + offset.str() + "]";
  }

  int parts_left_ = 32;
};

}  // namespace

std::string print(Term term) { return Printer().print(term, loose); }

}  // namespace watchdog::lint
