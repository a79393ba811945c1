#include "report/baseline.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <array>
#include <filesystem>
#include <set>

#include "model/files.hpp"
#include "model/paths.hpp"
#include "model/usage_error.hpp"
#include "report/json_text.hpp"
#include "report/source_lines.hpp"

namespace watchdog::lint {
namespace {

constexpr int format_version = 1;
constexpr std::array<llvm::StringLiteral, 4> keys{"file", "function", "rule", "code"};
using Entry = std::array<std::string, keys.size()>;

Entry entry_of(const Finding& finding, const std::string& baseline, SourceLines& lines) {
  const std::filesystem::path folder = std::filesystem::path(canonical_path(baseline)).parent_path();
  std::string code = lines.at(finding.location).split("//").first.str();
  std::erase_if(code, llvm::isSpace);
  Entry entry{std::filesystem::path(finding.location.file).lexically_relative(folder).generic_string(),
              finding.function, std::string(info(finding.rule).name), code};
  for (std::string& text : entry) text = *json_text(text).getAsString();
  return entry;
}

std::multiset<Entry> read_entries(const std::string& file) {
  const llvm::json::Value json = read_json(file, "a baseline");
  const llvm::json::Object* root = json.getAsObject();
  const llvm::json::Array* list = root ? root->getArray("findings") : nullptr;
  if (root && root->getInteger("format_version") > format_version)
    throw UsageError("'" + file + "' was written by a later watchdog-lint; upgrade this one");
  if (!list || root->getInteger("format_version") != format_version)
    throw UsageError("'" + file + "' is not a baseline: it lacks format_version or findings");
  std::multiset<Entry> entries;
  for (const llvm::json::Value& value : *list) {
    Entry entry;
    for (const auto [key, text] : llvm::zip(keys, entry)) {
      const auto found = value.getAsObject() ? value.getAsObject()->getString(key) : std::nullopt;
      if (!found) throw UsageError("'" + file + "' is not a baseline: a finding lacks '" + key.str() + "'");
      text = *found;
    }
    entries.insert(std::move(entry));
  }
  return entries;
}

}  // namespace

void write_baseline(const std::string& file, const std::vector<Finding>& findings) {
  SourceLines lines;
  std::multiset<Entry> entries;
  for (const Finding& finding : findings) entries.insert(entry_of(finding, file, lines));
  llvm::json::Array list;
  for (const Entry& entry : entries) {
    llvm::json::Object object;
    for (const auto [key, text] : llvm::zip(keys, entry)) object[key] = text;
    list.push_back(std::move(object));
  }
  const llvm::json::Value root =
      llvm::json::Object{{"format_version", format_version}, {"findings", std::move(list)}};
  if (const std::error_code error = replace_file(file, {llvm::formatv("{0:2}\n", root).str()}))
    throw UsageError("cannot write '" + file + "': " + error.message());
}

void drop_baselined(const std::string& file, std::vector<Finding>& findings) {
  std::multiset<Entry> accepted = read_entries(file);
  SourceLines lines;
  std::erase_if(findings, [&](const Finding& finding) {
    return !accepted.extract(entry_of(finding, file, lines)).empty();
  });
}

}  // namespace watchdog::lint
