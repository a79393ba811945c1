#include <llvm/ADT/MapVector.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <map>

#include "model/paths.hpp"
#include "report/source_lines.hpp"
#include "report/writers.hpp"

namespace watchdog::lint {
namespace {

using Colors = llvm::raw_ostream::Colors;

constexpr std::size_t max_problems_shown = 3;
constexpr std::size_t max_line_shown = 400;

void write_heading(llvm::raw_ostream& out, const Location& location, llvm::StringRef label, Colors color) {
  out.changeColor(Colors::SAVEDCOLOR, /*Bold=*/true) << display_path(location.file);
  if (location.line != 0) out << ':' << location.line << ':' << location.column;
  out << ": ";
  out.changeColor(color, /*Bold=*/true) << label << ": ";
  out.resetColor();
}

void write_source(llvm::raw_ostream& out, const Location& location, SourceLines& lines) {
  const llvm::StringRef line = lines.at(location);
  if (line.empty() || line.size() > max_line_shown) return;
  std::string shown = llvm::json::isUTF8(line) ? line.str() : llvm::json::fixUTF8(line);
  std::ranges::replace_if(shown, [](unsigned char byte) { return byte < ' ' && byte != '\t'; }, ' ');
  out << llvm::formatv("{0,5} | {1}\n      | ", location.line, shown);
  for (const unsigned char byte : line.take_front(location.column - 1)) {
    const bool continues_a_letter = (byte & 0xC0U) == 0x80U;
    if (!continues_a_letter) out << (byte == '\t' ? '\t' : ' ');
  }
  out.changeColor(Colors::GREEN, /*Bold=*/true) << "^\n";
  out.resetColor();
}

void write_finding(llvm::raw_ostream& out, llvm::ArrayRef<const Finding*> group, SourceLines& lines) {
  const Finding& finding = *group.front();
  const RuleInfo& rule = info(finding.rule);
  write_heading(out, finding.location, name(rule.severity),
                rule.severity == Severity::error ? Colors::RED : Colors::MAGENTA);
  out << finding.message << " [" << rule.name << "]\n";
  write_source(out, finding.location, lines);
  for (const Note& note : finding.notes) {
    write_heading(out, note.location.file.empty() ? finding.location : note.location, "note", Colors::CYAN);
    out << note.message << '\n';
  }
  if (group.size() > 1) {
    write_heading(out, group[1]->location, "note", Colors::CYAN);
    out << llvm::formatv("the same holds for {0} more in '{1}', at line", group.size() - 1, finding.function)
        << (group.size() > 2 ? "s " : " ");
    llvm::interleaveComma(group.drop_front(), out,
                          [&](const Finding* other) { out << other->location.line; });
    out << '\n';
  }
  if (!finding.remedy.empty()) out << "  remedy: " << finding.remedy << '\n';
}

std::string count(std::size_t number, const char* noun) {
  return llvm::formatv("{0} {1}{2}", number, noun, number == 1 ? "" : "s");
}

const char* how_far_read(const FileReport& file) {
  return file.status == Status::partial ? "analysed only in part" : "not analysed";
}

}  // namespace

std::string with_remedy(const std::string& message, const std::string& remedy) {
  return remedy.empty() ? message : message + ". Remedy: " + remedy;
}

std::string why_unread(const FileReport& file) {
  if (file.problems.empty()) return how_far_read(file);
  const Problem& cause = file.problems.front();
  const std::string place =
      cause.location.line == 0
          ? ""
          : llvm::formatv(" ({0}:{1})", display_path(cause.location.file), cause.location.line).str();
  return with_remedy(how_far_read(file) + (": " + cause.message) + place, cause.remedy);
}

void write_text(const Report& report, bool with_sites, llvm::raw_ostream& out) {
  // A function's launches share one cause and one remedy, so they share one entry.
  using Key = std::tuple<Rule, std::string, std::string, const Finding*>;
  llvm::MapVector<Key, std::vector<const Finding*>, std::map<Key, unsigned>> groups;
  for (const Finding& finding : report.findings) {
    const bool folds = finding.rule == Rule::unchecked_launch || finding.rule == Rule::debug_only_check ||
                       finding.rule == Rule::sync_only_check;
    groups[{finding.rule, finding.location.file, finding.function, folds ? nullptr : &finding}].push_back(
        &finding);
  }
  SourceLines lines;
  for (const auto& [key, group] : groups) write_finding(out, group, lines);
  if (!with_sites) return;
  for (const Site& site : report.sites) {
    write_heading(out, site.location, site.kind, Colors::BLUE);
    out << site.verdict << ": " << site.reason << '\n';
  }
}

void write_summary(const Report& report, llvm::raw_ostream& out) {
  std::size_t unread = 0;
  for (const FileReport& file : report.files) {
    if (file.status == Status::ok) continue;
    ++unread;
    write_heading(out, {file.file}, "error", Colors::RED);
    out << how_far_read(file) << '\n';
    for (const Problem& problem : llvm::ArrayRef(file.problems).take_front(max_problems_shown)) {
      write_heading(out, problem.location.file.empty() ? Location{file.file} : problem.location, "note",
                    Colors::CYAN);
      out << problem.message << '\n';
    }
    if (!file.problems.empty() && !file.problems.front().remedy.empty())
      out << "  remedy: " << file.problems.front().remedy << '\n';
  }
  const std::size_t errors = llvm::count_if(
      report.findings, [](const Finding& finding) { return info(finding.rule).severity == Severity::error; });
  out << "watchdog-lint: " << count(errors, "error") << " and "
      << count(report.findings.size() - errors, "warning") << " in " << count(report.files.size(), "file");
  if (unread > 0) out << "; " << count(unread, "file") << " could not be read in full";
  out << '\n';
}

}  // namespace watchdog::lint
