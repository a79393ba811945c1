#include "lsp/view.hpp"

#include "model/paths.hpp"
#include "report/json_text.hpp"
#include "report/writers.hpp"

namespace watchdog::lint {
namespace {

namespace lsp = llvm::lsp;
using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;

Object plain_diagnostic(const lsp::Range& range, Severity severity, const std::string& message) {
  const auto level =
      severity == Severity::error ? lsp::DiagnosticSeverity::Error : lsp::DiagnosticSeverity::Warning;
  return Object{{"range", range},
                {"severity", static_cast<int>(level)},
                {"source", "watchdog-lint"},
                {"message", json_text(message)}};
}

}  // namespace

lsp::Position View::position(const Location& location) {
  return {static_cast<int>(std::max(location.line, 1U) - 1), static_cast<int>(lines_.utf16_offset(location))};
}

lsp::Range View::range(const Location& location) {
  return {position(location), position(lines_.end_of_word(location))};
}

Object View::diagnostic(const Finding& finding) {
  Object result = plain_diagnostic(range(finding.location), info(finding.rule).severity,
                                   with_remedy(finding.message, finding.remedy));
  result["code"] = StringRef(info(finding.rule).name);
  Array related;
  for (const Note& note : finding.notes) {
    const Location& at = note.location.file.empty() ? finding.location : note.location;
    if (const auto uri =
            at.file == file_ ? uri_ : llvm::expectedToOptional(lsp::URIForFile::fromFile(at.file)))
      related.push_back(
          Object{{"location", lsp::Location(*uri, range(at))}, {"message", json_text(note.message)}});
  }
  result["relatedInformation"] = std::move(related);
  return result;
}

Array View::diagnostics() {
  Array list;
  for (const Finding& finding : report_.findings) {
    if (finding.location.file == file_) list.push_back(diagnostic(finding));
  }
  for (const FileReport& file : report_.files) {
    if (file.status == Status::ok) continue;
    const Problem cause = file.problems.empty() ? Problem{} : file.problems.front();
    const std::string subject = file.file == file_ ? "" : display_path(file.file) + ": ";
    list.push_back(
        plain_diagnostic(range(cause.location.file == file_ ? cause.location : Location{file_, 1, 1}),
                         Severity::warning, subject + why_unread(file)));
  }
  return list;
}

Object View::action(const std::string& title, const Finding& finding, Array edits) {
  return Object{{"title", title},
                {"kind", "quickfix"},
                {"diagnostics", Array{diagnostic(finding)}},
                {"edit", Object{{"changes", Object{{uri_.uri().str(), std::move(edits)}}}}}};
}

std::optional<lsp::TextEdit> View::suppression(const Finding& finding) {
  const std::string rule(info(finding.rule).name);
  const StringRef opening = "NOLINTNEXTLINE(";
  Location above{file_, finding.location.line - 1};
  const StringRef previous = lines_.at(above);
  if (const std::size_t found = previous.find(opening); found != StringRef::npos) {
    above.column = found + opening.size() + 1;
    return lsp::TextEdit{position(above), rule + ", "};
  }
  // A line of its own would cut a macro short.
  if (previous.ends_with("\\")) return std::nullopt;
  const StringRef line = lines_.at(finding.location);
  const std::string indent =
      line.take_while([](char letter) { return letter == ' ' || letter == '\t'; }).str();
  const char* line_end = *(previous.empty() ? line : previous).end() == '\r' ? "\r\n" : "\n";
  return lsp::TextEdit{position({file_, finding.location.line, 1}),
                       indent + "// " + opening.str() + rule + ")" + line_end};
}

Array View::actions(const lsp::Range& range) {
  Array list;
  for (const Finding& finding : report_.findings) {
    const int line = position(finding.location).line;
    if (finding.location.file != file_ || line < range.start.line || line > range.end.line) continue;
    Array edits;
    for (const Insertion& insertion : finding.fix)
      edits.push_back(lsp::TextEdit{position(lines_.locate(file_, insertion.offset)), insertion.text});
    if (!edits.empty()) {
      Object fix = action("Insert the missing check", finding, std::move(edits));
      fix["isPreferred"] = true;
      list.push_back(std::move(fix));
    }
    if (const std::optional<lsp::TextEdit> edit = suppression(finding))
      list.push_back(
          action("Suppress " + std::string(info(finding.rule).name) + " here", finding, Array{*edit}));
  }
  return list;
}

llvm::json::Value View::hover(const lsp::Position& position) const {
  std::string text;
  for (const Site& site : report_.sites) {
    if (site.location.file == file_ && static_cast<int>(site.location.line) == position.line + 1)
      text += (text.empty() ? "" : "\n") + site.kind + ": " + site.verdict + ": " + site.reason;
  }
  if (text.empty()) return nullptr;
  return Object{{"contents", Object{{"kind", "plaintext"}, {"value", json_text(text)}}}};
}

}  // namespace watchdog::lint
