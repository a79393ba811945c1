#include "report/baseline.hpp"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

#include <set>

#include "model/files.hpp"
#include "model/paths.hpp"
#include "model/usage_error.hpp"
#include "report/identity.hpp"

namespace watchdog::lint {
namespace {

constexpr int format_version = 1;
constexpr std::array<llvm::StringLiteral, 4> keys{"file", "function", "rule", "code"};

std::string folder_of(const std::string& baseline) {
  return llvm::sys::path::parent_path(canonical_path(baseline)).str();
}

std::multiset<Identity> read_entries(const std::string& file) {
  const llvm::json::Value json = read_json(file, "a baseline");
  const llvm::json::Object* root = json.getAsObject();
  const llvm::json::Array* list = root ? root->getArray("findings") : nullptr;
  if (root && root->getInteger("format_version") > format_version)
    throw UsageError("'" + file + "' was written by a later watchdog-lint; upgrade this one");
  if (!list || root->getInteger("format_version") != format_version)
    throw UsageError("'" + file + "' is not a baseline: it lacks format_version or findings");
  std::multiset<Identity> entries;
  for (const llvm::json::Value& value : *list) {
    Identity entry;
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
  std::multiset<Identity> entries;
  for (const Finding& finding : findings) entries.insert(identity_of(finding, folder_of(file), lines));
  llvm::json::Array list;
  for (const Identity& entry : entries) {
    llvm::json::Object object;
    for (const auto [key, text] : llvm::zip(keys, entry)) object[key] = text;
    list.push_back(std::move(object));
  }
  const llvm::json::Value root =
      llvm::json::Object{{"format_version", format_version}, {"findings", std::move(list)}};
  if (const std::error_code error = replace_file(file, {llvm::formatv("{0:2}\n", root).str()}))
    throw UsageError("cannot write '" + file + "': " + error.message());
}

void drop_baselined(const std::string& file, std::vector<Finding>& findings, const Buffers& unsaved) {
  std::multiset<Identity> accepted = read_entries(file);
  SourceLines lines(unsaved);
  std::erase_if(findings, [&](const Finding& finding) {
    return !accepted.extract(identity_of(finding, folder_of(file), lines)).empty();
  });
}

}  // namespace watchdog::lint
