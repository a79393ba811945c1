// SARIF 2.1.0. Clang's writer needs a live SourceManager, and has no fixes or relative paths.
#include <llvm/ADT/StringExtras.h>

#include "model/embedded.hpp"
#include "model/paths.hpp"
#include "report/identity.hpp"
#include "report/json_text.hpp"
#include "report/writers.hpp"

namespace watchdog::lint {
namespace {

using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;

std::string uri_of(StringRef path) {
  std::string uri = path.starts_with("/") ? "file://" : "";
  for (const char letter : path) {
    const bool is_plain = llvm::isAlnum(letter) || StringRef("/-._~").contains(letter);
    uri += is_plain ? std::string(1, letter) : "%" + llvm::toHex(StringRef(&letter, 1));
  }
  return uri;
}

/// A brace would start a placeholder.
Object message(StringRef text) {
  std::string escaped;
  for (const char letter : text) escaped.append(letter == '{' || letter == '}' ? 2 : 1, letter);
  return Object{{"text", json_text(escaped)}};
}

Object artifact(const std::string& file) {
  const std::string path = display_path(file);
  Object location{{"uri", uri_of(path)}};
  if (path != file) location["uriBaseId"] = "SRCROOT";
  return location;
}

Object describe(const RuleInfo& rule) {
  const StringRef page = embedded_file(std::string(rule.name) + ".md");
  std::string summary = page.split("## What it does\n\n").second.split("\n\n").first.str();
  std::ranges::replace(summary, '\n', ' ');
  std::string title = StringRef(rule.name).split('-').second.str();
  std::ranges::replace(title, '-', ' ');
  title.front() = llvm::toUpper(title.front());
  Object help = message(page);
  help["markdown"] = *help.get("text");
  return Object{{"id", StringRef(rule.name)},
                {"shortDescription", message(title)},
                {"fullDescription", message(summary)},
                {"help", std::move(help)},
                {"defaultConfiguration", Object{{"level", StringRef(name(rule.severity))}}},
                {"properties", Object{{"tags", Array{"correctness", "cuda"}}}}};
}

class Writer {
 public:
  Object run(const Report& report) {
    Array rules;
    for (const RuleInfo& rule : all_rules) rules.push_back(describe(rule));
    Array results;
    for (const auto& [finding, fingerprint] :
         llvm::zip(report.findings, fingerprints(report.findings, lines_)))
      results.push_back(result(finding, fingerprint));
    Array unread;
    for (const FileReport& file : report.files) {
      if (file.status != Status::ok)
        unread.push_back(Object{{"level", "error"},
                                {"message", message(why_unread(file))},
                                {"locations", Array{place({file.file})}}});
    }
    const bool read_all = unread.empty();
    const std::string root = uri_of(canonical_path("."));
    return Object{
        {"tool", Object{{"driver", Object{{"name", "watchdog-lint"},
                                          {"version", WATCHDOG_VERSION},
                                          {"rules", std::move(rules)}}}}},
        {"invocations",
         Array{Object{{"executionSuccessful", read_all}, {"toolExecutionNotifications", std::move(unread)}}}},
        {"originalUriBaseIds", Object{{"SRCROOT", Object{{"uri", root.ends_with("/") ? root : root + "/"}}}}},
        {"columnKind", "utf16CodeUnits"},
        {"results", std::move(results)}};
  }

 private:
  Object region(const Location& begin, const Location& end) {
    return Object{{"startLine", begin.line},
                  {"startColumn", lines_.utf16_offset(begin) + 1},
                  {"endLine", end.line},
                  {"endColumn", lines_.utf16_offset(end) + 1}};
  }

  Object place(const Location& location) {
    Object physical{{"artifactLocation", artifact(location.file)}};
    if (location.line != 0) physical["region"] = region(location, lines_.end_of_word(location));
    return Object{{"physicalLocation", std::move(physical)}};
  }

  Object code_flow(const Finding& finding) {
    Array steps;
    const auto add = [&](const Location& location, const std::string& text) {
      Object step = place(location.file.empty() ? finding.location : location);
      step["message"] = message(text);
      steps.push_back(Object{{"location", std::move(step)}});
    };
    add(finding.location, finding.message);
    for (const Note& note : finding.notes) add(note.location, note.message);
    return Object{{"threadFlows", Array{Object{{"locations", std::move(steps)}}}}};
  }

  Object fix(const Finding& finding) {
    Array replacements;
    for (const Insertion& insertion : finding.fix) {
      const Location at = lines_.locate(finding.location.file, insertion.offset);
      replacements.push_back(Object{{"deletedRegion", region(at, at)},
                                    {"insertedContent", Object{{"text", json_text(insertion.text)}}}});
    }
    return Object{{"description", message("Insert the missing check")},
                  {"artifactChanges", Array{Object{{"artifactLocation", artifact(finding.location.file)},
                                                   {"replacements", std::move(replacements)}}}}};
  }

  Object result(const Finding& finding, const std::string& fingerprint) {
    Object entry{{"ruleId", StringRef(info(finding.rule).name)},
                 {"ruleIndex", static_cast<int>(finding.rule)},
                 {"level", StringRef(name(info(finding.rule).severity))},
                 {"message", message(with_remedy(finding.message, finding.remedy))},
                 {"locations", Array{place(finding.location)}},
                 {"partialFingerprints", Object{{"watchdogGuard/v1", fingerprint}}}};
    if (!finding.notes.empty()) entry["codeFlows"] = Array{code_flow(finding)};
    if (!finding.fix.empty()) entry["fixes"] = Array{fix(finding)};
    return entry;
  }

  SourceLines lines_;
};

}  // namespace

void write_sarif(const Report& report, bool /*with_sites*/, llvm::raw_ostream& out) {
  llvm::json::OStream(out, 2).value(Object{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                                           {"version", "2.1.0"},
                                           {"runs", Array{Writer().run(report)}}});
  out << '\n';
}

}  // namespace watchdog::lint
