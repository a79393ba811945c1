#include "project/settings_file.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/YAMLTraits.h>

#include "model/paths.hpp"
#include "model/usage_error.hpp"

template <>
struct llvm::yaml::MappingTraits<watchdog::lint::Settings> {
  static void mapping(IO& io, watchdog::lint::Settings& settings) {
    io.mapOptional("checks", settings.checks);
    io.mapOptional("strict", settings.strict);
    io.mapOptional("exclude", settings.exclude);
    io.mapOptional("checkers", settings.checkers);
    io.mapOptional("fix-macro", settings.fix_macro);
    io.mapOptional("database", settings.database);
    io.mapOptional("flags", settings.flags);
    io.mapOptional("baseline", settings.baseline);
  }
};

namespace watchdog::lint {
namespace {

using llvm::StringRef;

constexpr std::size_t max_settings_size = 1U << 20;

llvm::GlobPattern compile_glob(StringRef text) {
  llvm::Expected<llvm::GlobPattern> glob = llvm::GlobPattern::create(text);
  if (!glob) throw UsageError(llvm::formatv("bad glob '{0}': {1}", text, llvm::toString(glob.takeError())));
  return *glob;
}

std::string escape_glob(StringRef text) {
  std::string escaped;
  for (const char letter : text) {
    if (StringRef("*?[]\\").contains(letter)) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

void keep_first_error(const llvm::SMDiagnostic& diagnostic, void* context) {
  std::string& error = *static_cast<std::string*>(context);
  if (!error.empty()) return;
  error = llvm::formatv("{0}: {1}", diagnostic.getLineNo(), diagnostic.getMessage());
  if (StringRef key = diagnostic.getMessage(); key.consume_front("unknown key '")) {
    const std::array<StringRef, 8> keys{"checks",    "strict",   "exclude", "checkers",
                                        "fix-macro", "database", "flags",   "baseline"};
    const auto distance = [&](StringRef known) { return known.edit_distance(key.drop_back()); };
    error += "; did you mean '" + std::ranges::min(keys, {}, distance).str() + "'?";
  }
}

Settings parse_settings(const std::string& file) {
  const auto text = llvm::MemoryBuffer::getFile(file);
  if (!text) throw UsageError("cannot read '" + file + "': " + text.getError().message());
  if ((*text)->getBufferSize() > max_settings_size || (*text)->getBuffer().count('[') > 1000)
    throw UsageError("'" + file + "' is past the limit of 1 MiB or 1,000 lists");
  Settings settings;
  std::string error;
  llvm::yaml::Input input((*text)->getBuffer(), nullptr, keep_first_error, &error);
  input >> settings;
  if (input.error()) throw UsageError(file + ":" + error);
  settings.folder = llvm::sys::path::parent_path(file);
  for (std::string* path : {&settings.database, &settings.baseline}) {
    if (!path->empty()) *path = canonical_path(*path, settings.folder);
  }
  for (std::string& glob : settings.exclude) {
    glob = llvm::sys::path::remove_leading_dotslash(StringRef(glob).rtrim('/')).str();
    if (!glob.starts_with('/')) glob.insert(0, escape_glob(settings.folder) + "/");
    compile_glob(glob);
  }
  return settings;
}

}  // namespace

Settings read_settings(StringRef start) {
  for (StringRef folder = start; !folder.empty(); folder = llvm::sys::path::parent_path(folder)) {
    const std::string file = folder.str() + "/.watchdog-guard.yaml";
    if (llvm::sys::fs::exists(file)) return parse_settings(file);
  }
  return {};
}

bool is_excluded(StringRef file, const Settings& settings) {
  return llvm::any_of(settings.exclude, [&](const std::string& glob) {
    return compile_glob(glob).match(file) || compile_glob(glob + "/*").match(file);
  });
}

bool is_enabled(Rule rule, StringRef checks) {
  // A list that starts by turning rules off starts from all of them.
  bool enabled = checks.ltrim().starts_with("-");
  for (StringRef text : llvm::split(checks, ',')) {
    text = text.trim();
    if (text.empty()) continue;
    const bool on = !text.consume_front("-");
    const llvm::GlobPattern glob = compile_glob(text);
    if (llvm::none_of(all_rules, [&](const RuleInfo& known) { return glob.match(known.name); }))
      throw UsageError("no rule matches '" + text.str() + "'; --help lists the rules");
    if (glob.match(info(rule).name)) enabled = on;
  }
  return enabled;
}

}  // namespace watchdog::lint
