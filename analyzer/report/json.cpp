#include "report/json_text.hpp"
#include "report/writers.hpp"

namespace watchdog::lint {
namespace {

using llvm::json::OStream;

constexpr int format_version = 1;

void write_location(OStream& json, const Location& location) {
  json.attribute("file", json_text(location.file));
  json.attribute("line", location.line);
  json.attribute("column", location.column);
}

template <class Item>
void write_list(OStream& json, llvm::StringRef key, const std::vector<Item>& items,
                void (*write)(OStream&, const Item&)) {
  json.attributeArray(key, [&] {
    for (const Item& item : items) json.object([&] { write(json, item); });
  });
}

void write_note(OStream& json, const Note& note) {
  write_location(json, note.location);
  json.attribute("message", json_text(note.message));
}

void write_finding(OStream& json, const Finding& finding) {
  json.attribute("rule", llvm::StringRef(info(finding.rule).name));
  json.attribute("severity", llvm::StringRef(name(info(finding.rule).severity)));
  write_note(json, {finding.location, finding.message});
  json.attribute("function", json_text(finding.function));
  write_list(json, "notes", finding.notes, write_note);
  json.attribute("remedy", json_text(finding.remedy));
}

void write_problem(OStream& json, const Problem& problem) {
  write_note(json, {problem.location, problem.message});
  json.attribute("remedy", problem.remedy);
}

void write_file(OStream& json, const FileReport& file) {
  json.attribute("file", json_text(file.file));
  json.attribute("status", std::array{"ok", "partial", "failed"}[static_cast<std::size_t>(file.status)]);
  write_list(json, "problems", file.problems, write_problem);
}

void write_site(OStream& json, const Site& site) {
  json.attribute("kind", site.kind);
  write_location(json, site.location);
  json.attribute("verdict", site.verdict);
  json.attribute("reason", json_text(site.reason));
}

}  // namespace

void write_json(const Report& report, bool with_sites, llvm::raw_ostream& out) {
  OStream json(out, 2);
  json.object([&] {
    json.attribute("format_version", format_version);
    write_list(json, "findings", report.findings, write_finding);
    write_list(json, "files", report.files, write_file);
    if (with_sites) write_list(json, "sites", report.sites, write_site);
  });
  out << '\n';
}

}  // namespace watchdog::lint
