#include "parse/amendments.hpp"

#include <clang/Basic/CharInfo.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/IdentifierTable.h>
#include <clang/Basic/SourceManager.h>

#include "launches/tokens.hpp"

namespace watchdog::lint {

std::optional<Amendment> find_amendment(const clang::Diagnostic& error) {
  // As in "tile.get<2>(i)" on a dependent type.
  const bool lacks_keyword = error.getID() == clang::diag::err_template_kw_missing &&
                             error.getArgKind(0) == clang::DiagnosticsEngine::ak_identifierinfo &&
                             error.getArgIdentifier(0) != nullptr;
  // As in "template <class T> void f<T>() {}".
  const bool repeats_arguments =
      error.getID() == clang::diag::err_function_template_partial_spec && error.getNumRanges() > 0;
  if (!lacks_keyword && !repeats_arguments) return std::nullopt;
  const clang::SourceManager& sources = error.getSourceManager();
  const auto [id, offset] =
      sources.getDecomposedSpellingLoc(lacks_keyword ? error.getLocation() : error.getRange(0).getBegin());
  const clang::OptionalFileEntryRef file = sources.getFileEntryRefForID(id);
  if (!file) return std::nullopt;
  const llvm::StringRef text = sources.getBufferData(id);
  if (repeats_arguments) {
    const auto [last_id, last] = sources.getDecomposedSpellingLoc(error.getRange(0).getEnd());
    if (last_id != id) return std::nullopt;
    return Amendment{file->getUniqueID(), offset, text.slice(offset, last + 1).str()};
  }
  // The error is at the start of any qualifier.
  const llvm::StringRef name = error.getArgIdentifier(0)->getName();
  const std::vector<Token> tokens = tokenize(text, text.slice(offset, text.find_first_of(";{}", offset)));
  const auto found = std::ranges::find(tokens, name, &Token::text);
  if (found == tokens.end()) return std::nullopt;
  const auto start = static_cast<unsigned>(found->text.begin() - text.begin());
  // A name that is passed to a macro may have other uses.
  const llvm::StringRef before = text.take_front(start).rtrim();
  if (!before.ends_with('.') && !before.ends_with("->") && !before.ends_with("::")) return std::nullopt;
  return Amendment{file->getUniqueID(), start, name.str(), true};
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
