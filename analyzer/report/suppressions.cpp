#include "report/suppressions.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/GlobPattern.h>

namespace watchdog::lint {
namespace {

using llvm::StringRef;

bool names_rule(StringRef globs, Rule rule) {
  return llvm::any_of(llvm::split(globs, ','), [&](StringRef text) {
    const auto glob = llvm::expectedToOptional(llvm::GlobPattern::create(text.trim()));
    return glob && glob->match(info(rule).name);
  });
}

}  // namespace

std::vector<Suppressions::Span> Suppressions::scan(StringRef text) {
  std::vector<Span> spans;
  std::vector<Span> open;
  unsigned line = 1;
  for (std::size_t at = 0; (at = text.find("NOLINT")) != StringRef::npos;) {
    line += text.take_front(at).count('\n');
    const StringRef word = text.drop_front(at).take_while(llvm::isAlpha);
    text = text.drop_front(at + word.size());
    StringRef rules = "*";
    if (text.starts_with("(")) rules = text.slice(1, text.find_first_of(")\n"));

    if (word == "NOLINT") spans.push_back({line, line, rules});
    if (word == "NOLINTNEXTLINE") spans.push_back({line + 1, line + 1, rules});
    if (word == "NOLINTBEGIN") open.push_back({line, line, rules});
    if (word != "NOLINTEND") continue;
    const auto begin = std::ranges::find(open.rbegin(), open.rend(), rules, &Span::rules);
    if (begin == open.rend()) continue;
    spans.push_back({begin->first_line, line, rules});
    open.erase(std::next(begin).base());
  }
  return spans;
}

bool Suppressions::covers(const Finding& finding) {
  const auto [spans, added] = spans_.try_emplace(finding.location.file);
  if (added) spans->second = scan(text_of_(finding.location.file));
  const unsigned line = finding.location.line;
  return llvm::any_of(spans->second, [&](const Span& span) {
    return span.first_line <= line && line <= span.last_line && names_rule(span.rules, finding.rule);
  });
}

}  // namespace watchdog::lint
