#include "launches/tokens.hpp"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

namespace watchdog::lint {

namespace {

std::vector<Token> lex(llvm::StringRef file, llvm::StringRef part, bool stops_at_code) {
  static const clang::LangOptions language = [] {
    clang::LangOptions options;
    options.CPlusPlus = options.CPlusPlus11 = options.CPlusPlus14 = true;
    options.LineComment = options.RawStringLiterals = true;
    return options;
  }();
  clang::Lexer lexer(clang::SourceLocation(), language, file.begin(), part.begin(), file.end());
  std::vector<Token> tokens;
  bool in_directive = false;
  for (clang::Token raw; lexer.LexFromRawLexer(raw), raw.isNot(clang::tok::eof);) {
    const llvm::StringRef text(lexer.getBufferLocation() - raw.getLength(), raw.getLength());
    if (text.begin() >= part.end()) break;
    if (raw.isAtStartOfLine()) in_directive = raw.is(clang::tok::hash);
    if (stops_at_code && !in_directive) break;
    // A token that directly follows a line continuation starts with it.
    tokens.push_back({text.ltrim("\\\r\n"), raw.is(clang::tok::raw_identifier), in_directive,
                      in_directive && raw.isAtStartOfLine()});
  }
  return tokens;
}

}  // namespace

std::vector<Token> tokenize(llvm::StringRef file, llvm::StringRef part) {
  return lex(file, part, /*stops_at_code=*/false);
}

std::vector<std::vector<Token>> leading_directives(llvm::StringRef file) {
  const std::vector<Token> tokens = lex(file, file, /*stops_at_code=*/true);
  std::vector<std::vector<Token>> lines;
  for (Tokens rest = tokens; !rest.empty();) {
    const Tokens line = leading_directive(rest);
    if (line.size() > 1) lines.push_back(line);
    rest = rest.drop_front(line.size());
  }
  return lines;
}

std::vector<Token> tokenize(const clang::SourceManager& manager, clang::SourceRange range) {
  const clang::CharSourceRange written = manager.getExpansionRange(range);
  const auto [file, begin] = manager.getDecomposedLoc(written.getBegin());
  const auto [last_file, last] = manager.getDecomposedLoc(written.getEnd());
  if (file.isInvalid() || file != last_file) return {};
  const llvm::StringRef text = manager.getBufferData(file);
  return tokenize(text, text.slice(begin, last + 1));
}

Tokens leading_directive(Tokens tokens) {
  const Tokens rest = tokens.drop_front().take_while(
      [](const Token& token) { return token.in_directive && !token.starts_directive; });
  return tokens.take_front(rest.size() + 1);
}

Tokens leading_group(Tokens tokens) {
  if (tokens.empty() || (tokens.front().text != "(" && tokens.front().text != "{")) return {};
  const llvm::StringRef open = tokens.front().text;
  const llvm::StringRef close = open == "(" ? ")" : "}";
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].text == open) ++depth;
    if (tokens[i].text == close && --depth == 0) return tokens.take_front(i + 1);
  }
  return {};
}

llvm::StringRef text_of(Tokens tokens) {
  if (tokens.empty()) return {};
  const char* begin = tokens.front().text.begin();
  return {begin, static_cast<std::size_t>(tokens.back().text.end() - begin)};
}

}  // namespace watchdog::lint
