#include "parse/head_text.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include "launches/tokens.hpp"

namespace watchdog::lint {

std::optional<HeadText> find_head_text(const Unit& unit, llvm::StringRef source) {
  // Clang cannot tell that forced includes come before the other headers of a head.
  if (!unit.forced_includes.empty()) return std::nullopt;
  const std::vector<Token> tokens = tokenize(source);
  HeadText head{unit};
  int depth = 0;
  bool has_include = false;
  bool has_others = false;
  bool is_includes_only = true;
  for (Tokens rest = tokens; rest.size() > 1 && rest.front().starts_directive;) {
    const Tokens line = leading_directive(rest);
    const llvm::StringRef name = rest[1].text;
    rest = rest.drop_front(line.size());
    // It would not hold for the rest of the file.
    if (name == "line") break;
    depth += nesting_change(name);
    has_include |= name == "include";
    has_others |= name != "include";
    if (!has_others) head.directives += text_of(line).str() + "\n";
    if (depth != 0 || !std::exchange(has_include, false)) continue;
    head.size = static_cast<unsigned>(line.back().text.end() - source.begin());
    is_includes_only = !has_others;
  }
  if (head.size == 0) return std::nullopt;
  head.unit.output.clear();
  if (is_includes_only)
    head.unit.file = llvm::sys::path::parent_path(unit.file).str() + "/(leading includes)";
  else
    head.directives = source.take_front(head.size);
  return head;
}

bool head_has_every_include(const Unit& unit, llvm::StringRef source) {
  const std::optional<HeadText> head = find_head_text(unit, source);
  return head && llvm::none_of(tokenize(source, source.substr(head->size)), [](const Token& token) {
           return token.in_directive && token.text == "include";
         });
}

}  // namespace watchdog::lint
