#include "fix/layout.hpp"

#include <llvm/Support/xxhash.h>

#include "launches/tokens.hpp"

namespace watchdog::lint {
namespace {

using llvm::StringRef;

constexpr llvm::StringLiteral blanks = " \t";

StringRef line_before(StringRef text, unsigned offset) {
  const StringRef before = text.take_front(offset);
  return before.substr(before.find_last_of("\r\n") + 1);
}

StringRef line_after(StringRef text, unsigned offset) {
  return text.slice(offset, text.find_first_of("\r\n", offset));
}

std::string indentation(StringRef text, unsigned offset) {
  const StringRef line = line_before(text, offset);
  return line.take_front(line.find_first_not_of(blanks)).str();
}

/// As the line at `offset` ends.
std::string line_end(StringRef text, unsigned offset) {
  const StringRef end = text.substr(text.find_first_of("\r\n", offset));
  return end.starts_with("\r\n") ? "\r\n" : end.starts_with("\r") ? "\r" : "\n";
}

/// Whether the rest of a line holds at most comments that end with it.
bool has_no_code(StringRef rest) {
  while ((rest = rest.ltrim(blanks)).starts_with("/*") && rest.contains("*/")) rest = rest.split("*/").second;
  return rest.empty() || (rest.starts_with("//") && !rest.rtrim(blanks).ends_with("\\"));
}

}  // namespace

Opening open_after(StringRef text, Extent statement, std::optional<Extent> head) {
  const StringRef rest = line_after(text, statement.end);
  const bool has_own_lines = line_before(text, statement.begin).trim(blanks).empty() && has_no_code(rest);
  const bool directive_between = head && text.slice(head->end, statement.begin).contains('#');
  if (!has_own_lines || directive_between) {
    if (!head) return {.before = {statement.end, " "}};
    return {{statement.begin, "{ "}, {statement.end, " "}, " }"};
  }
  const std::string newline = line_end(text, statement.end);
  Opening opening{.before = {statement.end + static_cast<unsigned>(rest.size()),
                             newline + indentation(text, statement.begin)}};
  if (head) {
    opening.brace = {head->end, " {"};
    opening.after = newline + indentation(text, head->begin) + "}";
  }
  return opening;
}

Insertion include_check_header(StringRef text) {
  const std::vector<Token> all = tokenize(text);
  Tokens rest = all;
  const bool has_guard =
      rest.size() > 5 && rest[1].text == "ifndef" && rest[4].text == "define" && rest[2].text == rest[5].text;
  // The new line goes after the last directive of the file's head that is under no condition, and of
  // those after the last #include: a macro defined above it may be meant for the system's headers.
  const char* after = nullptr;
  bool is_include = false;
  for (int depth = has_guard ? -1 : 0; !rest.empty() && rest.front().starts_directive;) {
    const Tokens line = leading_directive(rest);
    rest = rest.drop_front(line.size());
    const StringRef keyword = line.size() > 1 ? line[1].text : "";
    depth += static_cast<int>(keyword.starts_with("if")) - static_cast<int>(keyword == "endif");
    if (depth != 0 || (is_include && keyword != "include")) continue;
    if (text_of(line).contains(check_header)) return {};
    const auto end = static_cast<unsigned>(line.back().text.end() - text.begin());
    if (!has_no_code(line_after(text, end))) continue;
    after = line.back().text.end();
    is_include = keyword == "include";
  }
  const std::string directive = "#include <" + check_header.str() + ">";
  if (after) {
    const auto end = static_cast<unsigned>(after - text.begin());
    return {end + static_cast<unsigned>(line_after(text, end).size()), line_end(text, end) + directive};
  }
  // A comment that touches the first declaration belongs to it, so the file's very start is the safe place.
  const unsigned start = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  return {start, directive + line_end(text, start)};
}

std::uint64_t fingerprint(StringRef text) { return llvm::xxh3_64bits(text); }

}  // namespace watchdog::lint
