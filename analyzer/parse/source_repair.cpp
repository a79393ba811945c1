#include "parse/source_repair.hpp"

#include <clang/Lex/Lexer.h>

#include <array>

namespace watchdog::lint {
namespace {

using llvm::StringRef;

/// If `text` starts with three of `chevron`, with or without white space between, their length; else 0.
std::size_t triple_length(StringRef text, StringRef chevron) {
  StringRef rest = text;
  for (int count = 0; count < 3; ++count) {
    if (count > 0) rest = rest.ltrim();
    if (!rest.consume_front(chevron)) return 0;
  }
  return text.size() - rest.size();
}

bool has_gap(StringRef source) {
  bool launches = false;
  for (std::size_t at = source.find('<'); at != StringRef::npos; at = source.find('<', at + 1)) {
    const std::size_t length = triple_length(source.drop_front(at), "<");
    if (length > 3) return true;
    launches |= length == 3;
  }
  for (std::size_t at = source.find('>'); launches && at != StringRef::npos; at = source.find('>', at + 1)) {
    if (triple_length(source.drop_front(at), ">") > 3) return true;
  }
  return false;
}

/// Whether `text` starts as in: ) "r"(
bool lacks_comma(StringRef text) {
  if (!text.consume_front(") ")) return false;
  text = text.ltrim();
  if (!text.consume_front("\"")) return false;
  text = text.ltrim("=+");
  return text.size() > 2 && text[1] == '"' && text.drop_front(2).ltrim().starts_with("(");
}

bool may_lack_comma(StringRef source) {
  for (std::size_t at = source.find("asm"); at != StringRef::npos; at = source.find(") ", at + 1)) {
    if (lacks_comma(source.drop_front(at))) return true;
  }
  return false;
}

/// Whether some launch may have braces for a dim3, as in "<<<{x, y}, 32>>>".
bool may_have_braces(StringRef source) {
  for (std::size_t at = source.find("<<<"); at != StringRef::npos; at = source.find("<<<", at)) {
    const std::size_t start = std::exchange(at, source.find(">>>", at));
    if (source.slice(start, at).contains('{')) return true;
  }
  return false;
}

/// The toolkit's operators that make "pair = {}" ambiguous to Clang alone. A constructor does their work too.
constexpr std::array<StringRef, 2> raw_assignments{"operator=(const __half2_raw",
                                                   "operator=(const __nv_bfloat162_raw"};

constexpr StringRef unroll = "#pragma unroll";

bool defines_a_pragma(StringRef source) {
  for (std::size_t at = source.find(unroll); at != StringRef::npos; at = source.find(unroll, at + 1)) {
    if (source.take_front(at).rsplit('\n').second.contains("define") ||
        source.take_front(at).rtrim().ends_with("\\"))
      return true;
  }
  return false;
}

}  // namespace

std::optional<std::string> repair_source(StringRef source) {
  if (!has_gap(source) && !may_have_braces(source) && !may_lack_comma(source) && !defines_a_pragma(source) &&
      llvm::none_of(raw_assignments, [&](StringRef text) { return source.contains(text); }))
    return std::nullopt;
  const std::string original = source.str();
  std::string repaired = original;
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = language.LineComment = true;
  language.RawStringLiterals = true;
  const char* begin = original.c_str();
  clang::Lexer lexer({}, language, begin, begin, begin + original.size());

  bool in_launch = false;
  // The brackets that are open in a launch's configuration, and whether each was turned into a parenthesis.
  std::vector<bool> open;
  StringRef previous;
  for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(clang::tok::eof);) {
    const std::size_t at = lexer.getCurrentBufferOffset() - token.getLength();
    const StringRef rest = source.drop_front(at);
    const StringRef chevron = in_launch ? ">" : "<";
    const std::size_t length = previous == "operator" ? 0 : triple_length(rest, chevron);
    if (in_launch && token.isOneOf(clang::tok::l_brace, clang::tok::l_paren)) {
      // The comma operator runs the same code as the braces do, and no rule needs the values.
      open.push_back(open.empty() && token.is(clang::tok::l_brace) &&
                     (previous == "," || previous.ends_with('<')));
      if (open.back()) repaired[at] = '(';
    } else if (!open.empty() && token.isOneOf(clang::tok::r_brace, clang::tok::r_paren)) {
      if (open.back()) repaired[at] = ')';
      open.pop_back();
    }
    previous = rest.take_front(token.getLength());
    if (token.is(clang::tok::semi)) in_launch = false;
    if (llvm::any_of(raw_assignments, [&](StringRef text) { return rest.starts_with(text); }))
      repaired[at + StringRef("operator").size()] = '_';
    if (lacks_comma(rest)) repaired[at + 1] = ',';
    if (rest.starts_with(unroll) && !token.isAtStartOfLine())
      std::fill_n(repaired.data() + at, std::min(rest.find_first_of("\r\n\\/"), rest.size()), ' ');
    // In "f<int>> >()" the first of the four closes the template arguments.
    if (length == 0 || (in_launch && rest.drop_front(length).ltrim().starts_with(">"))) continue;
    std::string gaps = rest.take_front(length).str();
    std::erase(gaps, chevron.front());
    repaired.replace(at, length, std::string(3, chevron.front()) + gaps);
    in_launch = !in_launch;
  }
  if (repaired == original) return std::nullopt;
  return repaired;
}

}  // namespace watchdog::lint
