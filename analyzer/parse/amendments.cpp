#include "parse/amendments.hpp"

#include <clang/Basic/CharInfo.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/IdentifierTable.h>
#include <clang/Basic/SourceManager.h>

#include "launches/tokens.hpp"

namespace watchdog::lint {
namespace {

/// For "tile.get<2>(i)" on a dependent type. The error gives the name, or points at it.
std::optional<Amendment> add_template_keyword(const clang::Diagnostic& error) {
  const clang::SourceManager& sources = error.getSourceManager();
  const auto [id, offset] = sources.getDecomposedSpellingLoc(error.getLocation());
  const clang::OptionalFileEntryRef file = sources.getFileEntryRefForID(id);
  if (!file) return std::nullopt;
  const llvm::StringRef text = sources.getBufferData(id);
  const std::vector<Token> all = tokenize(text, text.slice(offset, text.find_first_of(";{}", offset)));
  Tokens tokens = all;
  if (error.getNumArgs() > 0 && error.getArgKind(0) == clang::DiagnosticsEngine::ak_identifierinfo) {
    const clang::IdentifierInfo* name = error.getArgIdentifier(0);
    tokens = tokens.drop_until([&](const Token& token) { return name && token.text == name->getName(); });
  }
  if (tokens.size() < 2 || !tokens[0].is_word || tokens[1].text != "<") return std::nullopt;
  const auto start = static_cast<unsigned>(tokens[0].text.begin() - text.begin());
  // A name that is passed to a macro may have other uses.
  const llvm::StringRef before = text.take_front(start).rtrim();
  if (!before.ends_with('.') && !before.ends_with("->") && !before.ends_with("::")) return std::nullopt;
  return Amendment{file->getUniqueID(), start, tokens[0].text.str(), true};
}

/// For "template <class T> void f<T>() {}".
std::optional<Amendment> drop_arguments(const clang::Diagnostic& error) {
  if (error.getNumRanges() == 0) return std::nullopt;
  const clang::SourceManager& sources = error.getSourceManager();
  const auto [id, first] = sources.getDecomposedSpellingLoc(error.getRange(0).getBegin());
  const auto [last_id, last] = sources.getDecomposedSpellingLoc(error.getRange(0).getEnd());
  const clang::OptionalFileEntryRef file = sources.getFileEntryRefForID(id);
  if (!file || last_id != id) return std::nullopt;
  return Amendment{file->getUniqueID(), first, sources.getBufferData(id).slice(first, last + 1).str()};
}

}  // namespace

std::optional<Amendment> find_amendment(const clang::Diagnostic& error) {
  switch (error.getID()) {
    case clang::diag::err_template_kw_missing:
    case clang::diag::err_bound_member_function:
      return add_template_keyword(error);
    case clang::diag::err_function_template_partial_spec:
      return drop_arguments(error);
    default:
      return std::nullopt;
  }
}

bool Amendments::add(const Amendment& amendment) {
  const auto replace_with = [&](const std::string& text) {
    return replacements_[amendment.file].try_emplace(amendment.offset, text).second;
  };
  if (!amendment.is_template) {
    std::string blank = amendment.text;
    std::ranges::replace_if(blank, std::not_fn(clang::isVerticalWhitespace), ' ');
    return replace_with(blank);
  }
  // There is no room for the keyword, so a macro as long as the name stands for both.
  const std::string body = "template " + amendment.text;
  for (std::size_t at = 0; at < amendment.text.size(); ++at) {
    std::string macro = amendment.text;
    macro[at] = '$';
    if (macros_.try_emplace(macro, body).first->second == body) return replace_with(macro);
  }
  return false;
}

std::optional<std::string> Amendments::apply(llvm::sys::fs::UniqueID file, llvm::StringRef text) const {
  const auto found = replacements_.find(file);
  if (found == replacements_.end()) return std::nullopt;
  std::string amended = text.str();
  for (const auto& [offset, replacement] : found->second)
    amended.replace(offset, replacement.size(), replacement);
  return amended;
}

}  // namespace watchdog::lint
