#include "launches/mentions.hpp"

#include <clang/Basic/CharInfo.h>
#include <llvm/Support/Parallel.h>

#include <algorithm>
#include <array>

#include "launches/tokens.hpp"

namespace watchdog::lint {
namespace {

using llvm::StringRef;

constexpr llvm::StringLiteral byte_order_mark = "\xEF\xBB\xBF";

std::uint64_t shift_in(std::uint64_t letters, unsigned char letter) { return (letters << 8U) | letter; }

/// Whether `text` starts with arguments and then a semicolon, which no definition does.
bool ends_a_call(StringRef text) {
  text = text.ltrim();
  if (!text.starts_with("(")) return false;
  int depth = 0;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '\\') {
      ++at;
    } else if (letter == '"' || letter == '\'') {
      if (quote == 0)
        quote = letter;
      else if (quote == letter)
        quote = 0;
    } else if (quote == 0) {
      if (letter == '#' || text.substr(at).starts_with("/*") || text.substr(at).starts_with("//"))
        return false;
      depth += static_cast<int>(letter == '(') - static_cast<int>(letter == ')');
      if (depth == 0) return text.substr(at + 1).starts_with(";");
    }
  }
  return false;
}

/// Whether the tokens since the start of the statement can only be a return type and specifiers.
bool follows_a_type(Tokens before) {
  bool has_type = false;
  for (; !before.empty(); before = before.drop_back()) {
    const Token& token = before.back();
    if (token.in_directive || llvm::is_contained({";", "{", "}", ":"}, token.text)) break;
    if (token.text == "::" && !has_type) return false;
    if (llvm::is_contained({"return", "else", "do", "throw", "new", "co_return", "co_await"}, token.text))
      return false;
    if (!token.is_word && !llvm::is_contained({"::", "*", "&", "<", ">", "\"C\""}, token.text)) return false;
    has_type |= token.is_word;
  }
  return has_type;
}

/// What follows a name and its parameters, after any qualifiers.
enum class Sequel { semicolon, body, other };

Sequel sequel_of(Tokens after_name, bool is_operator) {
  if (is_operator) return Sequel::body;
  if (!after_name.empty() && after_name.front().text == "<")
    after_name = after_name.drop_until([](const Token& t) { return t.text == "(" || t.text == ";"; });
  if (after_name.empty() || after_name.front().text != "(") return Sequel::other;
  const Tokens rest = after_name.drop_front(leading_group(after_name).size());
  if (rest.empty()) return Sequel::other;
  const Token& first = rest.front();
  if (first.text == ";") return Sequel::semicolon;
  const bool may_lead_to_body = first.is_word || first.in_directive != after_name.front().in_directive ||
                                llvm::is_contained({"{", ":", "&", "->"}, first.text);
  const bool ends_soon = first.is_word && rest.size() > 1 && rest[1].text == ";";
  if (ends_soon) return Sequel::semicolon;
  return may_lead_to_body ? Sequel::body : Sequel::other;
}

bool is_letter(char c) { return clang::isAsciiIdentifierContinue(c) || !clang::isASCII(c); }

bool is_among_tokens(StringRef word, StringRef text) {
  const auto stands_alone = [&](std::size_t at) {
    const StringRef after = text.substr(at + word.size());
    return (at == 0 || !is_letter(text[at - 1])) && (after.empty() || !is_letter(after.front()));
  };
  text.consume_front(byte_order_mark);
  std::size_t at = text.find(word);
  while (at != StringRef::npos && !stands_alone(at)) at = text.find(word, at + 1);
  return at != StringRef::npos && std::ranges::contains(tokenize(text), word, &Token::text);
}

}  // namespace

bool surely_defines_main(StringRef text) {
  if (!text.contains("main")) return false;
  const std::vector<Token> all = tokenize(text);
  int conditionals = 0;
  int braces = 0;
  for (Tokens rest = all; rest.size() > 1; rest = rest.drop_front()) {
    const StringRef next = rest[1].text;
    if (rest.front().starts_directive) conditionals += nesting_change(next);
    if (rest.front().in_directive) continue;
    braces += static_cast<int>(rest.front().text == "{") - static_cast<int>(rest.front().text == "}");
    // Both branches of a conditional may close one brace, and then the count says nothing.
    if (braces < 0) return false;
    if (conditionals == 0 && braces == 0 && rest.front().text == "int" && next == "main" &&
        sequel_of(rest.drop_front(2), false) == Sequel::body)
      return true;
  }
  return false;
}

Mentions::Mentions(Words words) : words_(std::move(words)) {
  const std::array lists{&words_.definitions, &words_.uses};
  for (const auto* list : lists) {
    for (const StringRef word : list->keys()) width_ = std::clamp<std::size_t>(word.size(), 1, width_);
  }
  for (const auto* list : lists) {
    for (const StringRef word : list->keys())
      starts_a_word_[slot_of(std::ranges::fold_left(word.take_front(width_), 0, shift_in))] = true;
  }
}

std::size_t Mentions::slot_of(std::uint64_t letters) const {
  return (letters * (0x9E3779B97F4A7C15U << (64 - (8 * width_)))) >> (64 - slot_bits);
}

bool Mentions::may_answer_at(StringRef text, std::size_t start) const {
  if (start > 0 && is_letter(text[start - 1])) return false;
  const StringRef word = text.substr(start).take_while(is_letter);
  return words_.uses.contains(word) ||
         (words_.definitions.contains(word) && !ends_a_call(text.substr(start + word.size())));
}

bool Mentions::may_answer(StringRef text) const {
  text.consume_front(byte_order_mark);
  std::uint64_t letters = 0;
  for (std::size_t end = 1; end <= text.size(); ++end) {
    letters = shift_in(letters, text[end - 1]);
    if (starts_a_word_[slot_of(letters)] && end >= width_ && may_answer_at(text, end - width_)) return true;
  }
  return false;
}

Answers Mentions::find_in(StringRef text) const {
  Answers answers;
  if (!may_answer(text)) return answers;
  const std::vector<Token> all = tokenize(text);
  const Tokens tokens = all;
  for (const auto& [index, token] : llvm::enumerate(tokens)) {
    const bool wants_definition = token.is_word && words_.definitions.contains(token.text);
    const bool wants_use = token.is_word && words_.uses.contains(token.text);
    if (!wants_definition && !wants_use) continue;
    const Sequel sequel = sequel_of(tokens.drop_front(index + 1), token.text == "operator");
    const bool is_prototype =
        sequel == Sequel::semicolon && !token.in_directive && follows_a_type(tokens.take_front(index));
    if (wants_definition && sequel == Sequel::body) answers.defined.insert(token.text);
    if (wants_use && !is_prototype) answers.used.insert(token.text);
  }
  return answers;
}

void MentionIndex::search(Words words, llvm::ArrayRef<StringRef> files) {
  std::vector<StringRef> added;
  for (const StringRef file : files)
    if (answers_.try_emplace(file).second) added.push_back(file);
  add_answers(searched_, added);
  for (const auto list : {&Words::definitions, &Words::uses}) {
    for (const StringRef word : (searched_.*list).keys()) (words.*list).erase(word);
    (searched_.*list).insert_range((words.*list).keys());
  }
  add_answers(words, llvm::to_vector_of<StringRef>(answers_.keys()));
}

void MentionIndex::add_answers(const Words& words, llvm::ArrayRef<StringRef> files) {
  if (files.empty() || (words.definitions.empty() && words.uses.empty())) return;
  const Mentions mentions(words);
  llvm::parallelForEach(files, [&](StringRef file) {
    Answers found = mentions.find_in(texts_.text(file));
    Answers& known = answers_.find(file)->second;
    known.defined.merge(found.defined);
    known.used.merge(found.used);
  });
}

bool MentionIndex::has_word(StringRef file, StringRef word) {
  const auto [known, added] = has_word_[word].try_emplace(file);
  if (added) known->second = is_among_tokens(word, texts_.text(file));
  return known->second;
}

bool MentionIndex::has_main(StringRef file) {
  const auto [known, added] = has_main_.try_emplace(file);
  if (added) known->second = surely_defines_main(texts_.text(file));
  return known->second;
}

}  // namespace watchdog::lint
