#include "project/include_graph.hpp"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringSet.h>

#include <llvm/Support/Path.h>

#include "model/paths.hpp"

namespace watchdog::lint {

const std::vector<IncludeGraph::Include>& IncludeGraph::includes_in(llvm::StringRef path) {
  const auto [entry, added] = includes_.try_emplace(path);
  std::vector<Include>& includes = entry->second;
  if (!added) return includes;
  const llvm::StringRef text = files_.text(path);
  for (std::size_t at = text.find('#'); at != llvm::StringRef::npos; at = text.find('#', at + 1)) {
    llvm::StringRef rest = text.drop_front(at + 1).ltrim(" \t");
    if (!rest.consume_front("include")) continue;
    const llvm::StringRef before = text.take_front(at).rtrim(" \t");
    if (!before.empty() && before.back() != '\n' && before != "\xEF\xBB\xBF") continue;
    rest = rest.ltrim(" \t");
    const bool quoted = rest.consume_front("\"");
    if (quoted || rest.consume_front("<"))
      includes.push_back({rest.substr(0, rest.find_first_of("\">\n")).str(), quoted});
  }
  return includes;
}

const std::string& IncludeGraph::find(llvm::StringRef directory, llvm::StringRef name) {
  llvm::SmallString<256> joined(name);
  if (!name.starts_with("/")) joined.assign({directory, "/", name});
  const auto [entry, added] = real_paths_.try_emplace(joined);
  if (added && files_.status(joined).kind == FileKind::file) entry->second = canonical_path(joined);
  return entry->second;
}

const IncludeGraph::Reach& IncludeGraph::reach_of(const Unit& unit) {
  auto& of_file = reaches_[unit.file];
  for (const auto& [other, known] : of_file) {
    if (other == unit) return known;
  }
  Reach& reach = of_file.emplace_front(unit, Reach{}).second;
  std::vector<std::string>& files = reach.files = {unit.file};
  llvm::StringSet<> seen{unit.file};
  const auto follow = [&](llvm::StringRef name, llvm::StringRef beside) {
    const auto found_in = [&](llvm::StringRef directory) {
      if (directory.empty() || is_within(directory, unit.toolkit.include_dir) ||
          files_.status(directory).kind != FileKind::folder)
        return false;
      const std::string& path = find(directory, name);
      if (!path.empty() && seen.insert(path).second) files.push_back(path);
      return !path.empty();
    };
    const bool found = found_in(beside) || llvm::any_of(unit.include_dirs, found_in) ||
                       llvm::any_of(unit.system_include_dirs, found_in);
    if (!found && seen.insert(name).second) reach.others.push_back(name.str());
  };
  for (const std::string& name : unit.forced_includes) follow(name, unit.directory);
  for (std::size_t next = 0; next < files.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows.
    const llvm::StringRef path = seen.find(files[next])->first();  // Stays put as `files` grows.
    for (const Include& include : includes_in(path))
      follow(include.name, include.quoted ? llvm::sys::path::parent_path(path) : "");
  }
  return reach;
}

}  // namespace watchdog::lint
