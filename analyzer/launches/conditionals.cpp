#include "launches/conditionals.hpp"

#include <llvm/ADT/STLExtras.h>

#include <array>
#include <functional>

namespace watchdog::lint {
namespace {

using Value = std::int64_t;
using Lookup = llvm::function_ref<std::optional<Value>(llvm::StringRef)>;

/// Evaluates the logic and the comparisons in an #if. Arithmetic is rare there, and ends the expression.
class Evaluator {
 public:
  Evaluator(Tokens condition, Lookup lookup) : rest_(condition), lookup_(lookup) {}

  bool disjunction() { return chain("||", &Evaluator::conjunction, std::logical_or{}) != 0; }

 private:
  bool take(llvm::StringRef text) {
    const bool found = !rest_.empty() && rest_.front().text == text;
    if (found) rest_ = rest_.drop_front();
    return found;
  }

  template <class Combine>
  Value chain(llvm::StringRef op, Value (Evaluator::*operand)(), Combine combine) {
    Value value = (this->*operand)();
    while (take(op)) value = combine(value, (this->*operand)());
    return value;
  }

  Value conjunction() { return chain("&&", &Evaluator::comparison, std::logical_and{}); }

  Value comparison() {
    const Value left = operand();
    if (take("==")) return left == operand();
    if (take("!=")) return left != operand();
    if (take("<=")) return left <= operand();
    if (take(">=")) return left >= operand();
    if (take("<")) return left < operand();
    if (take(">")) return left > operand();
    return left;
  }

  Value operand() {
    if (take("!")) return operand() == 0;
    const bool asks_if_defined = take("defined");
    const Tokens group = leading_group(rest_);
    const Tokens inner = group.empty() ? rest_.take_front() : group.drop_front().drop_back();
    rest_ = rest_.drop_front(group.empty() ? inner.size() : group.size());
    if (inner.empty()) return 0;
    if (asks_if_defined) return lookup_(inner.front().text).has_value();
    if (inner.size() > 1) return Evaluator(inner, lookup_).disjunction();
    if (inner.front().is_word) return lookup_(inner.front().text).value_or(0);
    return number_in(inner.front().text).value_or(0);
  }

  Tokens rest_;
  Lookup lookup_;
};

bool holds(Tokens directive, Lookup lookup) {
  const llvm::StringRef keyword = directive[1].text;
  const Tokens condition = directive.drop_front(2);
  if (keyword == "else") return true;
  if (!keyword.ends_with("def")) return Evaluator(condition, lookup).disjunction();
  return !condition.empty() && lookup(condition.front().text).has_value() != keyword.ends_with("ndef");
}

struct Branch {
  Tokens directive;
  Tokens body;
};

const Branch* taken(llvm::ArrayRef<Branch> branches, Lookup lookup) {
  const auto* found = llvm::find_if(branches, [&](const Branch& b) { return holds(b.directive, lookup); });
  return found == branches.end() ? nullptr : found;
}

std::optional<BuildBranches> compare_builds(llvm::ArrayRef<Branch> branches,
                                            llvm::function_ref<MacroValues(llvm::StringRef)> values_of) {
  const Branch* release = taken(branches, [&](llvm::StringRef name) { return values_of(name).release; });
  // A debug macro may be a level, so the debug build is tried at the lowest and at a high one.
  for (const Value level : {1, 1000}) {
    const Branch* debug = taken(branches, [&](llvm::StringRef name) {
      const MacroValues values = values_of(name);
      return values.debug && values.debug != values.release ? level : values.debug;
    });
    if (debug != release)
      return BuildBranches{debug ? debug->body : Tokens(), release ? release->body : Tokens()};
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::int64_t> number_in(llvm::StringRef token) {
  std::int64_t number = 0;
  return token.rtrim("uUlL").getAsInteger(0, number) ? std::nullopt : std::optional(number);
}

std::optional<MacroValues> debug_macro_values(llvm::StringRef name) {
  if (!name.contains("DEBUG") && !name.contains("DBG")) return std::nullopt;
  const bool negated = name.ltrim('_').starts_with("NDEBUG") || name.contains("_NDEBUG") ||
                       name.contains("NO_DEBUG") || name.contains("NODEBUG") || name.contains("DISABLE");
  return negated ? MacroValues{.release = 1} : MacroValues{.debug = 1};
}

std::vector<BuildBranches> find_build_branches(Tokens tokens,
                                               llvm::function_ref<MacroValues(llvm::StringRef)> values_of) {
  std::vector<BuildBranches> found;
  std::vector<std::vector<Branch>> open;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].starts_directive) continue;
    const Tokens directive = leading_directive(tokens.drop_front(i));
    const llvm::StringRef keyword = directive.size() > 1 ? directive[1].text : "";
    if (keyword.starts_with("if")) {
      open.push_back({{directive}});
    } else if (!open.empty() && (keyword.starts_with("el") || keyword == "endif")) {
      Branch& last = open.back().back();
      last.body = Tokens(last.directive.end(), directive.begin());
      if (keyword != "endif") {
        open.back().push_back({directive});
        continue;
      }
      // `#ifndef DEBUG_UTILS_H` before `#define DEBUG_UTILS_H` is an include guard or a default.
      const Branch& first = open.back().front();
      const bool guards =
          first.body.size() > 2 && first.body[1].text == "define" &&
          llvm::any_of(first.directive, [&](const Token& t) { return t.text == first.body[2].text; });
      if (const auto branches = guards ? std::nullopt : compare_builds(open.back(), values_of))
        found.push_back(*branches);
      open.pop_back();
    }
  }
  return found;
}

}  // namespace watchdog::lint
