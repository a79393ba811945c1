#include "parse/head_text.hpp"

#include <llvm/ADT/STLExtras.h>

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
  HeadText head;
  int depth = 0;
  bool has_include = false;
  for (const std::vector<Token>& line : leading_directives(source)) {
    const llvm::StringRef name = line[1].text;
    // It would not hold for the rest of the file.
    if (name == "line") break;
    depth += nesting_change(name);
    has_include |= name == "include";
    if (depth == 0 && std::exchange(has_include, false))
      head.size = static_cast<unsigned>(line.back().text.end() - source.begin());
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
