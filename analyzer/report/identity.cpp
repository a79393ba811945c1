#include "report/identity.hpp"

#include <llvm/ADT/StringExtras.h>

#include <filesystem>
#include <map>

#include "cache/disk_cache.hpp"
#include "model/paths.hpp"
#include "report/json_text.hpp"

namespace watchdog::lint {

Identity identity_of(const Finding& finding, const std::string& folder, SourceLines& lines) {
  std::string code = lines.at(finding.location).split("//").first.str();
  std::erase_if(code, llvm::isSpace);
  Identity identity{std::filesystem::path(finding.location.file).lexically_relative(folder).generic_string(),
                    finding.function, std::string(info(finding.rule).name), code};
  for (std::string& text : identity) text = *json_text(text).getAsString();
  return identity;
}

std::vector<std::string> fingerprints(const std::vector<Finding>& findings, SourceLines& lines) {
  const std::string here = canonical_path(".");
  std::map<std::string, unsigned> seen;
  std::vector<std::string> hashes;
  for (const Finding& finding : findings) {
    const std::string hash = digest(identity_of(finding, here, lines));
    hashes.push_back(digest({hash, std::to_string(seen[hash]++)}));
  }
  return hashes;
}

}  // namespace watchdog::lint
