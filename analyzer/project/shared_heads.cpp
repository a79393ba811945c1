#include "project/shared_heads.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/Path.h>

#include <ranges>
#include <set>

#include "cache/members.hpp"
#include "launches/tokens.hpp"
#include "model/paths.hpp"

namespace watchdog::lint {
namespace {

using llvm::StringRef;
namespace path = llvm::sys::path;

constexpr std::size_t fewest_sharers = 3;
constexpr std::ptrdiff_t most_includes = 64;
/// Less text than this is parsed in the time that it takes to load a head.
constexpr std::size_t least_weight = 16 << 10;
/// What a header from outside the project is taken to weigh.
constexpr std::size_t outside_weight = 4 << 10;
/// Building a head, in parses of its text.
constexpr double build_cost = 1.5;

struct Candidate {
  HeadText text;
  /// Roughly, the bytes of its headers.
  std::size_t weight = 0;
};

struct Include {
  /// It means the same in any folder.
  std::string line;
  std::string first_lookup;
  /// Empty unless it is one of the project's own.
  std::string file;
};

/// Lists the heads that a unit could share: each run of its leading #includes, alone or followed by the
/// header that the next one begins with, at any depth.
class Candidates {
 public:
  Candidates(const Unit& unit, IncludeGraph& includes) : unit_(unit), includes_(includes) {
    if (!can_have_head(unit)) return;
    HeadText head{.is_shared = true};
    const StringRef source = includes.text(unit.file);
    for (const std::vector<Token>& line : leading_directives(source) | std::views::take(most_includes)) {
      const std::optional<Include> include = read_include(line, unit.file);
      if (!include) break;
      look_inside(head, *include);
      head.directives += include->line;
      head.size = static_cast<unsigned>(line.back().text.end() - source.begin());
      if (!include->first_lookup.empty()) head.lookups.push_back(include->first_lookup);
      reached_ = reached_with(*include);
      all.push_back({head, weigh(reached_)});
    }
  }

  std::vector<Candidate> all;

 private:
  /// Paths of own files, and names of others.
  using Reached = llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>;

  std::optional<Include> read_include(Tokens line, StringRef includer) const {
    const StringRef operand = text_of(line.drop_front(2));
    const bool is_quoted = operand.starts_with('"') && line.size() == 3;
    if (line[1].text != "include" || (!is_quoted && !(operand.starts_with('<') && operand.ends_with('>'))))
      return std::nullopt;
    const StringRef name = operand.substr(1).drop_back(operand.size() > 1 ? 1 : 0);
    Include include{"#include <" + name.str() + ">\n"};
    const auto is_in = [&](StringRef folder) {
      // Clang looks beside a link, not beside what it leads to.
      const std::string file =
          canonical_path(path::parent_path(name), folder) + "/" + path::filename(name).str();
      const std::string spelled = name.starts_with('/') ? name.str() : (folder + "/" + name).str();
      if (is_quoted && include.first_lookup.empty()) include.first_lookup = spelled;
      if (includes_.snapshot().status(spelled).kind != FileKind::file) return false;
      include.file = file;
      return true;
    };
    if (is_quoted && is_in(path::parent_path(includer)))
      include.line = "#include \"" + include.file + "\"\n";
    else
      std::ignore = llvm::any_of(unit_.include_dirs, is_in);
    if (StringRef(include.file + name.str()).find_first_of("\"<>\\\r\n") != StringRef::npos)
      return std::nullopt;
    const auto holds_it = [&](StringRef folder) { return is_within(include.file, folder); };
    if (is_fetched_dependency(include.file) || llvm::any_of(unit_.system_include_dirs, holds_it))
      include.file.clear();
    return include;
  }

  /// Takes `#pragma once` and the start of an include guard off the front. False if there is neither.
  static bool skip_guards(llvm::ArrayRef<std::vector<Token>>& lines, std::vector<StringRef>& macros) {
    const auto is = [&](std::size_t index, StringRef name) {
      return index < lines.size() && lines[index].size() == 3 && lines[index][1].text == name;
    };
    const std::size_t before = lines.size();
    while (true) {
      if (is(0, "pragma") && lines[0][2].text == "once") {
        lines = lines.drop_front();
      } else if (is(0, "ifndef") && is(1, "define") && lines[0][2].text == lines[1][2].text) {
        macros.push_back(lines[0][2].text);
        lines = lines.drop_front(2);
      } else {
        return lines.size() != before;
      }
    }
  }

  void look_inside(HeadText head, Include include) {
    const std::string before = head.directives;
    std::vector<StringRef> open_guards;
    while (!include.file.empty() && !llvm::is_contained(head.chain, canonical_path(include.file))) {
      const std::vector<std::vector<Token>> directives = leading_directives(includes_.text(include.file));
      llvm::ArrayRef lines = directives;
      std::vector<StringRef> guards;
      const bool is_guarded = skip_guards(lines, guards);
      head.chain.push_back(canonical_path(include.file));
      head.directives = before + include.line;
      if (is_guarded && head.chain.size() > 1) {
        const Reached reached = reached_with(include);
        if (!can_tell(reached, head.chain, open_guards)) all.push_back({head, weigh(reached)});
      }
      open_guards.append_range(guards);
      include =
          (lines.empty() ? std::nullopt : read_include(lines.front(), include.file)).value_or(Include{});
    }
  }

  /// Whether the headers could notice that they are read before the open ones of the chain.
  bool can_tell(const Reached& reached, llvm::ArrayRef<std::string> chain, llvm::ArrayRef<StringRef> guards) {
    return llvm::any_of(reached, [&](const std::string& file) {
      const StringRef text = file.starts_with('/') ? includes_.text(file) : "";
      return llvm::is_contained(chain.drop_back(), file) ||
             llvm::any_of(guards, [&](StringRef guard) { return text.contains(guard); });
    });
  }

  Reached reached_with(const Include& include) const {
    Reached reached = reached_;
    if (include.file.empty()) {
      reached.insert(include.line);
    } else {
      Unit header = head_command(unit_, /*is_shared=*/true);
      header.file = canonical_path(include.file);
      reached.insert_range(includes_.files_of(header));
    }
    return reached;
  }

  std::size_t weigh(const Reached& reached) const {
    std::size_t weight = 0;
    for (const std::string& file : reached)
      weight += file.starts_with('/') ? includes_.text(file).size() : outside_weight;
    return weight;
  }

  const Unit& unit_;
  IncludeGraph& includes_;
  Reached reached_;
};

struct Group {
  std::size_t weight = 0;
  std::map<const Unit*, HeadText> members;

  double gain() const {
    return static_cast<double>(weight) * (1 - (build_cost / static_cast<double>(members.size())));
  }
};

/// For units with the same flags.
std::map<const Unit*, HeadText> plan_among(llvm::ArrayRef<const Unit*> units, IncludeGraph& includes) {
  if (units.size() < fewest_sharers) return {};
  std::map<std::string, Group> by_text;
  for (const Unit* unit : units) {
    for (Candidates candidates(*unit, includes); Candidate& candidate : candidates.all) {
      if (candidate.weight < least_weight) continue;
      Group& group = by_text[candidate.text.directives];
      group.weight = candidate.weight;
      group.members.try_emplace(unit, std::move(candidate.text));
    }
  }
  auto groups = by_text | std::views::values | std::views::as_rvalue | std::ranges::to<std::vector>();
  std::ranges::stable_sort(groups, std::greater(), &Group::gain);
  std::map<const Unit*, HeadText> plan;
  for (Group& group : groups) {
    std::erase_if(group.members, [&](const auto& member) { return plan.contains(member.first); });
    if (group.members.size() >= fewest_sharers) plan.merge(group.members);
  }
  return plan;
}

}  // namespace

std::map<const Unit*, HeadText> plan_shared_heads(llvm::ArrayRef<const Unit*> units, IncludeGraph& includes) {
  std::map<std::string, std::vector<const Unit*>> by_flags;
  for (const Unit* unit : units) by_flags[pack(head_command(*unit, /*is_shared=*/true))].push_back(unit);
  std::map<const Unit*, HeadText> plan;
  for (const auto& [flags, alike] : by_flags) plan.merge(plan_among(alike, includes));
  return plan;
}

std::optional<HeadText> find_shared_head(const Unit& unit, StringRef directives, IncludeGraph& includes) {
  if (directives.empty()) return std::nullopt;
  for (Candidates candidates(unit, includes); Candidate& candidate : candidates.all) {
    if (candidate.text.directives == directives) return std::move(candidate.text);
  }
  return std::nullopt;
}

}  // namespace watchdog::lint
