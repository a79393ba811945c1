#include "launches/debug_code.hpp"

#include <clang/AST/Decl.h>
#include <clang/AST/Stmt.h>
#include <clang/Lex/Preprocessor.h>

#include "launches/cuda_api.hpp"

namespace watchdog::lint {
namespace {

using clang::SourceLocation;
using llvm::StringRef;

bool has(Tokens tokens, StringRef text) {
  return llvm::any_of(tokens, [&](const Token& token) { return token.text == text; });
}

/// Whether the code branches, returns a value or passes one to a function.
bool acts_on_values(Tokens code) {
  for (std::size_t i = 0; i + 2 < code.size(); ++i) {
    const StringRef text = code[i].text;
    if (text == "?" || text == "throw" || (text == "return" && code[i + 1].text != ";")) return true;
    const bool is_call = code[i].is_word && code[i + 1].text == "(" && code[i + 2].text != ")";
    if (is_call && text != "while" && text != "sizeof" && api_action(text) == Action::nothing) return true;
  }
  return false;
}

/// Answers a recursive question once for each word. A word met again on the way counts as "no".
template <class Ask>
bool remember(llvm::StringMap<bool>& answers, StringRef word, Ask ask) {
  const auto [entry, added] = answers.try_emplace(word, false);
  bool& answer = entry->second;
  if (added) answer = ask();
  return answer;
}

}  // namespace

DebugCode::DebugCode(clang::Preprocessor& preprocessor, llvm::ArrayRef<SourceLocation> files,
                     llvm::StringSet<> readers)
    : preprocessor_(preprocessor), files_(files), readers_(std::move(readers)) {
  std::vector<BuildBranches> conditionals = read_conditionals();
  // `#ifdef DEBUG` / `#define CHECK_ERRORS` makes that a debug macro as well.
  for (const BuildBranches& branches : conditionals) {
    const llvm::StringMap<Definition> release = definitions_in(branches.release);
    for (const auto& [name, debug] : definitions_in(branches.debug)) {
      const bool on = debug.is_macro && debug.parameters.empty() &&
                      llvm::is_contained({"", "1", "true"}, text_of(debug.body));
      const bool in_release = release.contains(name);
      if (on && (!in_release || llvm::is_contained({"0", "false"}, text_of(release.lookup(name).body))))
        derived_macros_[name] = {1, in_release ? std::optional(0) : std::nullopt};
    }
  }
  if (!derived_macros_.empty()) conditionals = read_conditionals();

  for (const BuildBranches& branches : conditionals) {
    for (const auto& [name, definition] : definitions_in(branches.debug))
      debug_definitions_[name] = definition;
    for (std::size_t i = 1; i < branches.debug.size(); ++i)
      if (branches.debug[i].text == "=") build_constants_.insert(branches.debug[i - 1].text);
  }
  for (const BuildBranches& branches : conditionals) compare(branches);
}

llvm::StringMap<DebugCode::Definition> DebugCode::definitions_in(Tokens tokens) {
  llvm::StringMap<Definition> found;
  while (!tokens.empty()) {
    if (tokens.front().starts_directive) {
      const Tokens line = leading_directive(tokens);
      tokens = tokens.drop_front(line.size());
      if (line.size() < 3 || line[1].text != "define") continue;
      const bool takes_arguments = line.size() > 3 && line[3].text.begin() == line[2].text.end();
      const Tokens parameters = takes_arguments ? leading_group(line.drop_front(3)) : Tokens();
      found[line[2].text] = {parameters, line.drop_front(3 + parameters.size()), true};
      continue;
    }
    const Token& name = tokens.consume_front();
    if (!name.is_word || tokens.empty() || tokens.front().text != "(" ||
        llvm::is_contained({"if", "constexpr", "for", "while", "switch", "catch"}, name.text))
      continue;
    const Tokens parameters = leading_group(tokens);
    const Tokens rest =
        tokens.drop_front(parameters.size()).drop_while([](const Token& t) { return t.is_word; });
    if (rest.empty() || rest.front().text != "{") continue;
    const Tokens body = leading_group(rest);
    found[name.text] = {parameters, body};
    tokens = rest.drop_front(body.size());
  }
  return found;
}

MacroValues DebugCode::values_of(StringRef macro) const {
  if (const auto values = debug_macro_values(macro)) return *values;
  if (const auto derived = derived_macros_.find(macro); derived != derived_macros_.end())
    return derived->second;
  const clang::MacroInfo* info = preprocessor_.getMacroInfo(preprocessor_.getIdentifierInfo(macro));
  if (!info) return {};
  const std::int64_t value =
      number_in(info->tokens_empty() ? "" : preprocessor_.getSpelling(info->tokens().front())).value_or(1);
  return {value, value};
}

std::vector<BuildBranches> DebugCode::read_conditionals() {
  const clang::SourceManager& manager = preprocessor_.getSourceManager();
  std::vector<BuildBranches> found;
  llvm::SmallPtrSet<const char*, 32> seen;
  for (const SourceLocation start : files_) {
    const StringRef text = manager.getBufferData(manager.getFileID(start));
    const bool may_differ =
        debug_macro_values(text).has_value() ||
        llvm::any_of(derived_macros_.keys(), [&](StringRef m) { return text.contains(m); });
    if (!may_differ || !seen.insert(text.begin()).second) continue;
    llvm::append_range(found, find_build_branches(file_tokens_.emplace_back(tokenize(text)),
                                                  [this](StringRef macro) { return values_of(macro); }));
  }
  return found;
}

void DebugCode::compare(const BuildBranches& branches) {
  const auto set_aside = [&](Tokens tokens, bool keeps_arguments) {
    if (tokens.empty()) return;
    // Inner conditionals come first, and an outer stretch takes their place.
    const StringRef text = text_of(tokens);
    debug_only_.erase(debug_only_.lower_bound(text.begin()), debug_only_.lower_bound(text.end()));
    debug_only_[text.begin()] = {tokens, keeps_arguments};
  };
  const llvm::StringMap<Definition> release_forms = definitions_in(branches.release);
  for (const auto& [name, debug] : definitions_in(branches.debug)) {
    const Definition release = release_forms.lookup(name);
    if (release_does_as_much(debug.body, release.body)) continue;
    const bool keeps_arguments =
        !has(release.body, "sizeof") && llvm::any_of(release.parameters, [&](const Token& parameter) {
          return parameter.text == "..." ? has(release.body, "__VA_ARGS__")
                                         : parameter.is_word && has(release.body, parameter.text);
        });
    debug_only_names_.insert(name);
    set_aside(debug.body, keeps_arguments);
  }
  if (release_forms.empty() && !release_does_as_much(branches.debug, branches.release))
    set_aside(branches.debug, false);
}

bool DebugCode::release_does_as_much(Tokens debug, Tokens release) {
  return reads_last_error(debug) ? reads_last_error(release) : acts_on_values(release);
}

std::vector<StringRef> DebugCode::macro_words(StringRef word) const {
  std::vector<StringRef> words;
  if (const clang::MacroInfo* info = preprocessor_.getMacroInfo(preprocessor_.getIdentifierInfo(word)))
    for (const clang::Token& token : info->tokens())
      if (const clang::IdentifierInfo* name = token.getIdentifierInfo()) words.push_back(name->getName());
  return words;
}

bool DebugCode::reads_last_error(Tokens tokens) {
  return llvm::any_of(tokens,
                      [&](const Token& token) { return token.is_word && reads_last_error(token.text); });
}

bool DebugCode::reads_last_error(StringRef word) {
  return remember(reads_, word, [&] {
    const Action action = api_action(word);
    return action == Action::read || action == Action::peek || readers_.contains(word) ||
           reads_last_error(debug_definitions_.lookup(word).body) ||
           llvm::any_of(macro_words(word), [&](StringRef inner) { return reads_last_error(inner); });
  });
}

bool DebugCode::hides_debug_code(StringRef word) {
  return remember(hides_, word, [&] {
    return word == "assert" || debug_only_names_.contains(word) ||
           llvm::any_of(macro_words(word), [&](StringRef inner) { return hides_debug_code(inner); });
  });
}

const DebugCode::Stretch* DebugCode::stretch_at(SourceLocation token) const {
  if (debug_only_.empty()) return nullptr;
  const char* spelled = preprocessor_.getSourceManager().getCharacterData(token);
  const auto after = debug_only_.upper_bound(spelled);
  if (after == debug_only_.begin()) return nullptr;
  const Stretch& stretch = std::prev(after)->second;
  return contains(text_of(stretch.tokens), spelled) ? &stretch : nullptr;
}

bool DebugCode::is_debug_only(SourceLocation token) const {
  const clang::SourceManager& manager = preprocessor_.getSourceManager();
  for (; token.isMacroID(); token = manager.getImmediateMacroCallerLoc(token)) {
    const bool is_argument = manager.isMacroArgExpansion(token);
    const SourceLocation in_body = is_argument ? manager.getImmediateExpansionRange(token).getBegin() : token;
    if (preprocessor_.getImmediateMacroName(in_body) == "assert") return true;
    const Stretch* stretch = stretch_at(in_body);
    if (stretch && !(is_argument && stretch->keeps_arguments)) return true;
  }
  return token.isValid() && stretch_at(token) != nullptr;
}

const char* DebugCode::position(SourceLocation location) const {
  const clang::SourceManager& manager = preprocessor_.getSourceManager();
  return location.isValid() ? manager.getCharacterData(manager.getExpansionLoc(location)) : nullptr;
}

bool DebugCode::waits_in_debug_build(StringRef name) const {
  return names_launch_or_wait(text_of(debug_definitions_.lookup(name).body));
}

bool DebugCode::depends_on_build(clang::SourceRange condition) const {
  return llvm::any_of(tokenize(preprocessor_.getSourceManager(), condition), [&](const Token& token) {
    return token.is_word && (debug_macro_values(token.text.upper()) || derived_macros_.contains(token.text) ||
                             build_constants_.contains(token.text));
  });
}

DebugCheck DebugCode::make_check(Tokens code, const char* block, SourceLocation in_file) {
  const StringRef text = text_of(code);
  const SourceLocation anchor = preprocessor_.getSourceManager().getExpansionLoc(in_file);
  DebugCheck check{anchor.getLocWithOffset(static_cast<int>(text.begin() - position(anchor))), text,
                   StringRef(block, text.end() - block), reads_last_error(code)};
  for (const Token& token : code)
    if (token.is_word) check.words.insert(token.text);
  return check;
}

DebugCheck DebugCode::as_check(clang::SourceRange statement, clang::SourceRange body) {
  const clang::SourceManager& manager = preprocessor_.getSourceManager();
  const std::vector<Token> code = tokenize(manager, statement);
  const SourceLocation start = manager.getExpansionLoc(body.getBegin());
  const bool in_body =
      !code.empty() && manager.isWrittenInSameFile(start, manager.getExpansionLoc(statement.getBegin()));
  return in_body ? make_check(code, position(start), start) : DebugCheck{};
}

const std::vector<DebugCheck>& DebugCode::checks_in(const clang::FunctionDecl& function) {
  const clang::SourceRange body = function.getBody()->getSourceRange();
  const auto [entry, added] = checks_.try_emplace(body.getBegin());
  std::vector<DebugCheck>& checks = entry->second;
  if (!added) return checks;
  const std::vector<Token> tokens = tokenize(preprocessor_.getSourceManager(), body);
  std::vector<const char*> blocks{position(body.getBegin())};
  for (Tokens rest = tokens; !rest.empty();) {
    std::size_t length = 0;
    if (const auto stretch = debug_only_.find(rest.front().text.begin()); stretch != debug_only_.end()) {
      length = std::min(stretch->second.tokens.size(), rest.size());
    } else if (rest.front().is_word && hides_debug_code(rest.front().text)) {
      length = 1 + leading_group(rest.drop_front()).size();
    }
    if (length > 0) checks.push_back(make_check(rest.take_front(length), blocks.back(), body.getBegin()));
    if (length == 0 && rest.front().text == "{") blocks.push_back(rest.front().text.begin());
    if (length == 0 && rest.front().text == "}" && blocks.size() > 1) blocks.pop_back();
    rest = rest.drop_front(std::max<std::size_t>(length, 1));
  }
  return checks;
}

}  // namespace watchdog::lint
