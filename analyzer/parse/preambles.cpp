#include "parse/preambles.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include <format>
#include <list>
#include <set>

#include "model/paths.hpp"
#include "parse/isolation.hpp"
#include "parse/precompile.hpp"
#include "parse/search_path.hpp"

namespace watchdog::lint {
namespace {

using llvm::StringRef;
using Names = std::vector<std::string>;

constexpr std::size_t recipes_kept = 32;

StringRef macro_name(StringRef option) { return option.drop_front(2).split('=').first.split('(').first; }

Names macros_where(const Unit& unit, llvm::function_ref<bool(StringRef)> matters) {
  Names macros = unit.macros;
  std::erase_if(macros, [&](StringRef macro) { return !matters(macro_name(macro)); });
  return macros;
}

bool mentions(const PreambleIndex& index, StringRef name) {
  return std::ranges::binary_search(index.identifiers, word_of(name));
}

/// What is left of a unit's command without its own macros, folders and files.
Unit shared_part(const Unit& unit) {
  Unit part{.language = unit.language,
            .toolkit = unit.toolkit,
            .system_include_dirs = unit.system_include_dirs,
            .flags = unit.flags,
            .architectures = unit.architectures,
            .specific_architectures = unit.specific_architectures};
  std::erase_if(part.system_include_dirs,
                [&](StringRef directory) { return !is_within(directory, unit.toolkit.include_dir); });
  return part;
}

/// These are small, and bring in headers of which projects often have their own.
bool wraps_graphics_api(StringRef header) {
  return header.contains("_interop") || header.contains("GL") || header.contains("VDPAU");
}

}  // namespace

struct Preambles::Recipe {
  Names macros;
  /// Sorted.
  Names headers;

  std::string include_lines() const {
    std::string text;
    for (const std::string& header : headers) text += "#include <" + header + ">\n";
    return text;
  }

  template <class Archive>
  friend void members(Archive& archive, Recipe& recipe) {
    archive(recipe.macros);
    archive(recipe.headers);
  }
};

struct Preambles::Built {
  Recipe recipe;
  enum class State { stored, lost, loaded, new_in_this_run } state = State::stored;
  /// One of these holds the bytes.
  std::optional<DiskCache::Entry> entry;
  std::string bytes;
  llvm::StringRef precompiled;
  std::string checksum;
  PreambleIndex index;
  std::string libraries = recipe.include_lines();

  struct Folder {
    std::vector<unsigned> misread;
    Inputs inputs;
  };
  /// The units' include folders, and the files whose lookups would end there.
  llvm::StringMap<Folder> folders;

  bool fits(const Unit& unit) const {
    // One that failed to build has no index. It is not tried again.
    return precompiled.empty() ||
           recipe.macros == macros_where(unit, [&](StringRef name) { return mentions(index, name); });
  }
};

/// The preambles of one shared part and architecture.
struct Preambles::Family {
  Unit part;
  unsigned arch = 0;
  std::string key;
  /// Held while one is built, since whoever comes next most likely waits for that very one.
  std::mutex mutex;
  /// The newest first.
  std::list<Built> members;

  std::string key_of(const Recipe& recipe, const char* what) const {
    return digest({what, key, pack(recipe)});
  }
};

Preambles::Preambles(const DiskCache& cache, Snapshot& files) : cache_(cache), files_(files) {}
Preambles::~Preambles() = default;

std::vector<std::pair<const Unit*, unsigned>> Preambles::expect(std::vector<PlannedUnit> units) {
  planned_.clear();
  std::set<std::pair<std::string, unsigned>> families;
  std::vector<std::pair<const Unit*, unsigned>> first;
  std::map<std::string, Names> library_dirs;
  for (PlannedUnit& planned : units) {
    const Unit& unit = *planned.unit;
    if (!unit.error.empty()) continue;
    const Unit part = shared_part(unit);
    const auto [dirs, added] = library_dirs.try_emplace(pack(part));
    if (added) dirs->second = library_search_path(part);
    std::erase_if(planned.includes, [&, &folders = dirs->second](const std::string& name) {
      return wraps_graphics_api(name) || llvm::none_of(folders, [&](const std::string& folder) {
               return files_.status(std::format("{}/{}", folder, name)).kind == FileKind::file;
             });
    });
    llvm::sort(planned.includes);
    for (const unsigned arch : {planned.arch, planned.tests_arch && units.size() > 1 ? 0 : planned.arch}) {
      if (families.emplace(dirs->first, arch).second) first.emplace_back(&unit, arch);
    }
    planned_[&unit] = std::move(planned);
  }
  return first;
}

Preambles::Family& Preambles::family_of(const Unit& unit, unsigned arch) {
  Unit part = shared_part(unit);
  const std::string key = digest({"recipes", pack(part), pack(arch)});
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<Family>& family = families_[key];
  if (family) return *family;
  family = std::make_unique<Family>();
  std::tie(family->part, family->arch, family->key) = std::tuple(std::move(part), arch, key);
  if (const std::optional<DiskCache::Entry> stored = cache_.read(key)) {
    for (Recipe& recipe : unpack<std::vector<Recipe>>(stored->content))
      family->members.push_back({std::move(recipe)});
  }
  return *family;
}

bool Preambles::load(const Family& family, Built& built) {
  if (built.state != Built::State::stored) return built.state != Built::State::lost;
  built.state = Built::State::lost;
  const std::optional<DiskCache::Entry> index = cache_.read(family.key_of(built.recipe, "index"));
  if (!index) return false;
  built.index = unpack<PreambleIndex>(index->content);
  if (!files_.agrees_with(built.index.inputs)) return false;
  // Keyed by the index, so that two runs that build at once cannot leave one's index with the other's bytes.
  built.entry = cache_.read(digest({"bytes", family.key, index->content.str()}));
  if (!built.entry) return false;
  built.precompiled = built.entry->content;
  built.checksum = built.entry->checksum;
  built.state = Built::State::loaded;
  return true;
}

Preambles::Built& Preambles::build(Family& family, Recipe recipe) {
  Unit unit = family.part;
  unit.macros = recipe.macros;
  Precompiled result;

  if (!run_isolated([&] { result = precompile(unit, family.arch, recipe.include_lines(), files_); }))
    result = {};
  Built& built = family.members.emplace_front(Built{std::move(recipe), Built::State::new_in_this_run});
  built.bytes = std::move(result.bytes);

  built.precompiled = built.bytes;
  built.index = std::move(result.index);
  if (built.bytes.empty() || !cache_.keeps_entries()) return built;

  const std::string index = pack(built.index);
  built.checksum = cache_.write(digest({"bytes", family.key, index}), built.bytes);
  cache_.write(family.key_of(built.recipe, "index"), index);
  std::vector<Recipe> recipes;
  for (const Built& member : family.members) {
    if (member.state != Built::State::lost && recipes.size() < recipes_kept) recipes.push_back(member.recipe);
  }
  cache_.write(family.key, pack(recipes));
  return built;
}

Preambles::Recipe Preambles::write_recipe(const Family& family, const Unit& unit, bool with_libraries) const {
  std::vector<const PlannedUnit*> relatives;
  const std::string part = pack(family.part);
  for (const auto& [other, planned] : planned_) {
    if ((family.arch == planned.arch || planned.tests_arch || other == &unit) &&
        pack(shared_part(*other)) == part)
      relatives.push_back(&planned);
  }
  // Which macros matter shows only afterwards. A wrong guess costs one more build.
  const auto may_matter = [&](StringRef name) {
    const auto is_mentioned = [&](const Built& member) { return mentions(member.index, name); };
    const auto sets_it = [&](const PlannedUnit* other) {
      return llvm::is_contained(llvm::map_range(other->unit->macros, macro_name), name);
    };
    return name.starts_with("_") || name == "NDEBUG" || llvm::any_of(family.members, is_mentioned) ||
           (relatives.size() > 2 && llvm::all_of(relatives, sets_it));
  };
  llvm::StringMap<bool> answers;
  const auto matters = [&](StringRef name) {
    const auto [answer, added] = answers.try_emplace(name);
    if (added) answer->second = may_matter(name);
    return answer->second;
  };
  Recipe recipe{macros_where(unit, matters)};
  std::set<std::string> headers;
  for (const PlannedUnit* other : relatives) {
    if (with_libraries && macros_where(*other->unit, matters) == recipe.macros)
      headers.insert(other->includes.begin(), other->includes.end());
  }
  recipe.headers.assign(headers.begin(), headers.end());
  return recipe;
}

Preambles::Built* Preambles::choose(Family& family, const Unit& unit, bool with_libraries) {
  const PlannedUnit& planned = planned_.at(&unit);
  // One from an earlier run has to hold all that the unit wants, or the unit would stay slow for good.
  const auto is_enough = [&](const Built& built) {
    if (!with_libraries) return built.recipe.headers.empty();
    return std::ranges::includes(built.recipe.headers, planned.includes) ||
           (built.state == Built::State::new_in_this_run && !built.recipe.headers.empty());
  };
  const auto find = [&](llvm::function_ref<bool(const Built&)> will_do) -> Built* {
    const auto is_set = [&](const std::string& macro) { return llvm::is_contained(unit.macros, macro); };
    for (Built& built : family.members) {
      if (will_do(built) && llvm::all_of(built.recipe.macros, is_set) && load(family, built) &&
          built.fits(unit))
        return &built;
    }
    return nullptr;
  };
  if (Built* built = find(is_enough)) return built;
  if (Built* built = find([&](const Built&) { return with_libraries && planned.gets_a_head; })) return built;
  // Each round knows more of the macros that matter.
  for (;;) {
    Recipe recipe = write_recipe(family, unit, with_libraries);
    if (recipe.headers.empty() && !unit.is_cuda()) return nullptr;
    if (Built& built = build(family, std::move(recipe)); built.fits(unit)) return &built;
  }
}

std::vector<unsigned> Preambles::misread_files(Family& family, Built& built, const Unit& unit, Trace& trace) {
  std::vector<unsigned> misread;
  for (const auto& [number, file] : llvm::enumerate(built.index.files)) {
    if (file.lacks_a_header) misread.push_back(number);
  }
  for (const std::string& path :
       llvm::concat<const std::string>(unit.include_dirs, unit.system_include_dirs)) {
    if (llvm::is_contained(family.part.system_include_dirs, path)) continue;
    const auto [entry, added] = built.folders.try_emplace(path);
    Built::Folder& folder = entry->second;
    if (added) {
      Trace looks(files_);
      llvm::StringMap<FileKind> kinds;
      const auto kind_of = [&](StringRef name) {
        const auto [known, is_new] = kinds.try_emplace(name);
        if (is_new) known->second = looks.status(path + "/" + name.str()).kind;
        return known->second;
      };
      const auto is_there = [&](StringRef name) {
        return kind_of(name.split('/').first) != FileKind::missing && kind_of(name) == FileKind::file;
      };
      const bool exists = looks.status(path).kind == FileKind::folder;
      for (const auto& [number, file] : llvm::enumerate(built.index.files)) {
        if (exists && llvm::any_of(file.lookups, is_there)) folder.misread.push_back(number);
      }
      folder.inputs = looks.own_inputs();
    }
    trace.share(folder.inputs);
    llvm::append_range(misread, folder.misread);
  }
  return misread;
}

std::optional<Preamble> Preambles::for_pass(const Unit& unit, unsigned arch, bool with_libraries,
                                            Trace& trace) {
  // A preamble for one unit pays only in a later run.
  with_libraries &= planned_.size() > 1 || cache_.keeps_entries();
  if (!unit.is_cuda() && (!with_libraries || planned_.at(&unit).includes.empty())) return std::nullopt;
  Family& family = family_of(unit, arch);
  const std::scoped_lock lock(family.mutex);
  Built* built = choose(family, unit, with_libraries);
  if (built && built->precompiled.empty()) built = choose(family, unit, false);
  if (!built || built->precompiled.empty()) return std::nullopt;
  Preamble preamble{built->precompiled, built->libraries, &built->index,
                    misread_files(family, *built, unit, trace), built->checksum};
  if (preamble.libraries.empty() && !preamble.misread.empty()) return std::nullopt;
  trace.share(built->index.inputs);
  return preamble;
}

}  // namespace watchdog::lint
