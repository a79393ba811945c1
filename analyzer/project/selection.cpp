#include "project/selection.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <map>
#include <set>

#include "command/database.hpp"
#include "model/paths.hpp"
#include "model/usage_error.hpp"
#include "project/settings_file.hpp"

namespace watchdog::lint {
namespace {

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

bool is_cuda_source(StringRef file) { return path::extension(file) == ".cu"; }

bool is_host_source(StringRef file) {
  return llvm::is_contained({".c", ".cpp", ".cc", ".cxx"}, path::extension(file));
}

/// The files below a folder, without those of hidden folders, dependencies and CMake's own trials.
std::set<std::string> files_below(const std::string& folder, int max_depth = 256) {
  std::set<std::string> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error, /*follow_symlinks=*/false), end;
       entry != end && !error; entry.increment(error)) {
    const StringRef name = path::filename(entry->path());
    if (entry->type() != fs::file_type::directory_file)
      files.insert(entry->path());
    else if (name.starts_with(".") || name == "CMakeFiles" || is_fetched_dependency(name) ||
             entry.level() >= max_depth)
      entry.no_push();
  }
  if (error) throw UsageError("cannot list '" + folder + "': " + error.message());
  return files;
}

class Selector {
 public:
  Selector(const Request& request, const Settings& settings, IncludeGraph& includes)
      : request_(request), settings_(settings), includes_(includes), toolkits_(request.cuda_path) {}

  Selection select() {
    std::vector<std::string> paths;
    for (const std::string& given : request_.paths) {
      if (const std::error_code error = fs::access(given, fs::AccessMode::Exist);
          error && !request_.unsaved.contains(given))
        throw UsageError("cannot read '" + given + "': " + error.message());
      if (path::extension(given) == ".json")
        load(given);
      else
        paths.push_back(canonical_path(given));
    }
    load_databases(paths);
    from_database_ = selection_.units.size();

    if (paths.empty()) {
      for (const Unit& unit : selection_.units) {
        if (!is_fetched_dependency(unit.file)) wanted_.insert(unit.file);
      }
    }
    for (const std::string& given : paths) fs::is_directory(given) ? want_folder(given) : want_file(given);
    if (wanted_.empty()) throw UsageError("nothing to lint: found no CUDA, C or C++ sources");
    std::erase_if(wanted_, [&](const std::string& file) { return is_excluded(file, settings_); });
    assign_units();
    keep_shard();

    for (const std::size_t index : selection_.roots) require_toolkit(index);
    for (const IncludedFile& file : selection_.included) require_toolkit(file.alone);
    return std::move(selection_);
  }

 private:
  void load_databases(const std::vector<std::string>& paths) {
    if (!request_.database.empty()) return load(request_.database);
    if (!loaded_.empty() || (request_.nvcc_flags && !paths.empty())) return;
    if (!settings_.database.empty() && fs::exists(settings_.database)) return load(settings_.database);
    for (const std::string& given : paths) {
      if (const auto found = find_database(given)) load(*found);
    }
    if (!loaded_.empty()) return;
    const std::optional<std::string> here = find_database(canonical_path("."));
    if (!here && paths.empty())
      throw UsageError(
          "no compile_commands.json here or in build/: name files or folders, or give -p BUILD_DIR");
    // The sources of an out-of-tree build are not below its database.
    const auto lists_a_path = [&](const Command& command) {
      return llvm::any_of(paths, [&](StringRef given) { return is_within(command.file, given); });
    };
    if (here && (paths.empty() || llvm::any_of(read_database(*here), lists_a_path))) load(*here);
  }

  void load(const std::string& database) {
    if (!loaded_.insert(database).second) return;
    for (const Command& command : read_database(database)) add_unit(command);
  }

  std::optional<std::size_t> add_unit(const Command& command) {
    std::optional<Unit> unit = translate(command, toolkits_);
    if (unit && request_.nvcc_flags) {
      // The user's relative paths start from where they stand, not from the build folder.
      Command extra{canonical_path("."), command.file, {"nvcc"}};
      llvm::append_range(extra.arguments, *request_.nvcc_flags);
      if (const std::optional<Unit> more =
              command.arguments.size() > 1 ? translate(extra, toolkits_) : std::nullopt) {
        llvm::append_range(unit->macros, more->macros);
        llvm::append_range(unit->include_dirs, more->include_dirs);
        llvm::append_range(unit->system_include_dirs, more->system_include_dirs);
        llvm::append_range(unit->forced_includes, more->forced_includes);
        llvm::append_range(unit->flags, more->flags);
      } else {
        unit = translate(extra, toolkits_);
      }
    }
    if (!unit) return std::nullopt;
    units_of_[unit->file].push_back(selection_.units.size());
    selection_.units.push_back(std::move(*unit));
    return selection_.units.size() - 1;
  }

  /// A file that no database lists takes the flags of the nearest one that is listed, or else nvcc's
  /// defaults.
  std::size_t unit_for_unlisted(const std::string& file) {
    if (const auto known = units_of_.find(file); known != units_of_.end()) return known->second.front();
    const Unit* nearest = nullptr;
    for (const Unit& unit : llvm::ArrayRef(selection_.units).take_front(from_database_)) {
      if (unit.is_cuda() &&
          (!nearest || shared_folders(unit.file, file) > shared_folders(nearest->file, file)))
        nearest = &unit;
    }
    if (!nearest || is_host_source(file)) {
      Command command{settings_.flags.empty() ? canonical_path(".") : settings_.folder, file, {"nvcc"}};
      llvm::append_range(command.arguments, settings_.flags);
      if (const auto index = add_unit(command)) return *index;
      throw UsageError("'" + display_path(file) + "' is not a CUDA, C or C++ source");
    }
    Unit borrowed = *nearest;
    borrowed.file = file;
    borrowed.output.clear();
    units_of_[file].push_back(selection_.units.size());
    selection_.units.push_back(std::move(borrowed));
    return selection_.units.size() - 1;
  }

  void want_folder(const std::string& folder) {
    for (const Unit& unit : selection_.units) {
      if (is_within(unit.file, folder) && !is_fetched_dependency(StringRef(unit.file).substr(folder.size())))
        wanted_.insert(unit.file);
    }
    for (const std::string& file : files_below(folder)) {
      if (is_cuda_source(file) || file.ends_with(".cuh") || (from_database_ == 0 && is_host_source(file)))
        wanted_.insert(canonical_path(file));
    }
  }

  void want_file(const std::string& file) {
    if (!is_cuda_source(file) && !is_header(file) && !is_host_source(file) && !units_of_.contains(file))
      throw UsageError("'" + display_path(file) + "' is not a CUDA, C or C++ source");
    wanted_.insert(file);
    if (from_database_ > 0 || is_host_source(file)) return;
    // With no database, whatever includes a file is most likely beside it, or in a folder next to its own.
    const std::string folder = path::parent_path(file).str();
    if (!searched_.insert(folder).second) return;
    const bool in_include_dir = llvm::is_contained({"include", "inc"}, path::filename(folder));
    for (const std::string& other :
         in_include_dir ? files_below(path::parent_path(folder).str(), 1) : files_below(folder, 0)) {
      if (is_cuda_source(other)) neighbours_.insert(canonical_path(other));
    }
  }

  /// Sorts the wanted files into roots and included files.
  void assign_units() {
    std::set<std::string> unlisted;
    for (const std::string& file : wanted_) {
      if (const auto listed = units_of_.find(file); listed != units_of_.end())
        llvm::append_range(selection_.roots, listed->second);
      else
        unlisted.insert(file);
    }
    if (unlisted.empty()) return;
    for (const std::string& file : unlisted) unit_for_unlisted(file);
    for (const std::string& file : neighbours_) {
      const auto is_named = [&](StringRef wanted) {
        return includes_.text(file).contains(path::filename(wanted));
      };
      if (llvm::any_of(unlisted, [&](StringRef wanted) { return is_header(wanted) || is_named(wanted); }))
        unit_for_unlisted(file);
    }

    std::map<std::string, std::vector<std::size_t>> includers;
    for (const auto& [index, unit] : llvm::enumerate(selection_.units)) {
      if (is_header(unit.file)) continue;
      for (const std::string& file : llvm::drop_begin(includes_.files_of(unit))) {
        if (unlisted.contains(file)) includers[file].push_back(index);
      }
    }
    for (const std::string& file : unlisted) {
      std::vector<std::size_t>& through = includers[file];
      // Only a CUDA unit shows a header's device code.
      const auto is_host = [&](std::size_t index) { return !selection_.units[index].is_cuda(); };
      if (!is_host_source(file) && (!file.ends_with(".h") || !llvm::all_of(through, is_host) ||
                                    includes_.text(file).contains("__device__")))
        std::erase_if(through, is_host);
      // A .cu that another includes cannot stand for its own headers.
      const auto is_included = [&](std::size_t index) {
        const auto found = includers.find(selection_.units[index].file);
        return found != includers.end() && !found->second.empty();
      };
      if (!llvm::all_of(through, is_included)) std::erase_if(through, is_included);
      if (request_.one_includer && through.size() > 1) through.resize(1);
      if (through.empty())
        selection_.roots.push_back(units_of_[file].front());
      else
        selection_.included.push_back({file, through, units_of_[file].front()});
    }
  }

  /// Deals the files out in turn, so that the heavy ones of one folder go to different shards.
  void keep_shard() {
    std::set<std::string> mine;
    for (const auto& [index, file] : llvm::enumerate(wanted_)) {
      if (index % request_.shards == request_.shard) mine.insert(file);
    }
    std::erase_if(selection_.roots,
                  [&](std::size_t index) { return !mine.contains(selection_.units[index].file); });
    std::erase_if(selection_.included, [&](const IncludedFile& file) { return !mine.contains(file.file); });
  }

  void require_toolkit(std::size_t index) const {
    if (selection_.units[index].error == ToolkitFinder::not_found)
      throw UsageError(selection_.units[index].error);
  }

  const Request& request_;
  const Settings& settings_;
  IncludeGraph& includes_;
  ToolkitFinder toolkits_;
  Selection selection_;
  std::size_t from_database_ = 0;
  std::map<std::string, std::vector<std::size_t>> units_of_;
  std::set<std::string> loaded_;
  std::set<std::string> searched_;
  std::set<std::string> wanted_;
  std::set<std::string> neighbours_;
};

}  // namespace

Selection select_units(const Request& request, const Settings& settings, IncludeGraph& includes) {
  return Selector(request, settings, includes).select();
}

}  // namespace watchdog::lint
