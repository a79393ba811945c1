#include "parse/head_text.hpp"

#include <llvm/ADT/STLExtras.h>

#include <array>

#include "launches/tokens.hpp"
#include "parse/source_repair.hpp"

namespace watchdog::lint {

// Clang cannot tell that forced includes come before the other headers of a head.
bool can_have_head(const Unit& unit) { return unit.error.empty() && unit.forced_includes.empty(); }

Unit head_command(Unit unit, bool is_shared) {
  if (is_shared) unit.file = "/(leading includes)";
  unit.output.clear();
  return unit;
}

std::optional<HeadText> find_own_head(const Unit& unit, llvm::StringRef source) {
  if (!can_have_head(unit)) return std::nullopt;
  constexpr std::array<llvm::StringRef, 3> opening{"extern", "\"C\"", "{"};
  HeadText head;
  int conditionals = 0;
  int blocks = 0;
  bool has_include = false;
  const std::vector<Token> all = tokenize(source);
  for (Tokens rest = all; !rest.empty();) {
    Tokens piece = rest.take_front();
    if (rest.front().starts_directive) {
      piece = leading_directive(rest);
      const llvm::StringRef name = piece.size() > 1 ? piece[1].text : "";
      // It would not hold for the rest of the file.
      if (name == "line") break;
      conditionals += nesting_change(name);
      has_include |= name == "include";
    } else if (std::ranges::equal(rest.take_front(opening.size()), opening, {}, &Token::text)) {
      piece = rest.take_front(opening.size());
      ++blocks;
    } else if (rest.front().text == "}" && blocks > 0) {
      --blocks;
    } else {
      break;
    }
    rest = rest.drop_front(piece.size());
    if (conditionals == 0 && blocks == 0 && std::exchange(has_include, false))
      head.size = static_cast<unsigned>(piece.back().text.end() - source.begin());
  }
  if (head.size == 0) return std::nullopt;
  head.directives = repair_source(source).value_or(source.str()).substr(0, head.size);
  return head;
}

llvm::StringRef up_to_last_include(llvm::StringRef source) {
  const std::vector<Token> all = tokenize(source);
  for (std::size_t index = all.size(); index-- > 1;) {
    if (all[index - 1].starts_directive && all[index].text.starts_with("include"))
      return source.take_front(leading_directive(Tokens(all).drop_front(index - 1)).back().text.end() -
                               source.begin());
  }
  return "";
}

}  // namespace watchdog::lint
