#include "parse/preludes.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>

#include "parse/precompile.hpp"

namespace watchdog::lint {
namespace {

using llvm::StringRef;
namespace fs = llvm::sys::fs;

StringRef macro_name(StringRef option) { return option.drop_front(2).split('=').first.split('(').first; }

std::string stamp(StringRef path) {
  fs::file_status status;
  if (fs::status(path, status)) return {};
  return llvm::formatv("{0}:{1}:{2}", status.getSize(),
                       status.getLastModificationTime().time_since_epoch().count(), path);
}

bool is_current(StringRef stamps) {
  return llvm::all_of(llvm::split(stamps, '\n'),
                      [](StringRef line) { return line == stamp(line.split(':').second.split(':').second); });
}

std::string key_of(const Unit& recipe, unsigned arch) {
  const auto list = [](const auto& items) {
    return llvm::formatv("{0:$[\n]}", llvm::iterator_range(items)).str();
  };
  return digest({"prelude", std::to_string(arch), std::to_string(static_cast<int>(recipe.language)),
                 list(recipe.flags), list(recipe.macros), list(recipe.include_dirs),
                 list(recipe.system_include_dirs), list(recipe.architectures),
                 list(recipe.specific_architectures)});
}

}  // namespace

struct Preludes::Prelude {
  std::once_flag ready;
  std::optional<DiskCache::Entry> stored;
  std::string built;
  StringRef header;
  llvm::StringSet<> identifiers;
  std::vector<StringRef> include_names;

  /// The stored form is the length of the header, the header, and then three lists that a NUL separates.
  static std::string pack(const Precompiled& precompiled) {
    std::vector<std::string> stamps;
    stamps.reserve(precompiled.files.size());
    for (const std::string& file : precompiled.files) stamps.push_back(stamp(file));
    return llvm::formatv("{0:x-16}", precompiled.header.size()).str() + precompiled.header + '\0' +
           llvm::join(stamps, "\n") + '\0' + llvm::join(precompiled.include_names, "\n") + '\0' +
           llvm::join(precompiled.identifiers, "\n");
  }

  bool unpack(StringRef packed) {
    std::size_t size = 0;
    if (packed.take_front(16).getAsInteger(16, size) || size == 0) return false;
    const auto [stamps, lists] = packed.substr(16 + size + 1).split('\0');
    if (!is_current(stamps)) return false;
    header = packed.substr(16, size);
    llvm::append_range(include_names, llvm::split(lists.split('\0').first, '\n'));
    identifiers.insert_range(llvm::split(lists.split('\0').second, '\n'));
    return true;
  }

  bool is_shadowed_by(const std::string& directory) const {
    return llvm::any_of(include_names,
                        [&](StringRef name) { return fs::is_regular_file(directory + "/" + name); });
  }
};

Preludes::Preludes(const DiskCache& cache) : cache_(cache) {}
Preludes::~Preludes() = default;

const Preludes::Prelude& Preludes::load_or_build(const Unit& recipe, unsigned arch) {
  const std::string key = key_of(recipe, arch);
  std::unique_lock lock(mutex_);
  std::unique_ptr<Prelude>& slot = preludes_[key];
  if (!slot) slot = std::make_unique<Prelude>();
  Prelude& prelude = *slot;
  lock.unlock();
  std::call_once(prelude.ready, [&] {
    prelude.stored = cache_.read(key);
    if (prelude.stored && prelude.unpack(prelude.stored->content)) return;
    prelude.built = Prelude::pack(precompile(recipe, arch));
    if (prelude.unpack(prelude.built)) cache_.write(key, prelude.built);
  });
  return prelude;
}

StringRef Preludes::for_pass(const Unit& unit, unsigned arch) {
  if (!unit.is_cuda()) return {};
  Unit recipe = unit;
  recipe.include_dirs.clear();
  recipe.forced_includes.clear();
  std::erase_if(recipe.system_include_dirs,
                [&](StringRef directory) { return !directory.starts_with(unit.toolkit.include_dir); });

  // Start from the macros that usually matter, and add those that the result turns out to mention.
  llvm::StringSet<> relevant;
  for (const StringRef macro : unit.macros) {
    const StringRef name = macro_name(macro);
    if (name.starts_with("_") || name == "NDEBUG") relevant.insert(name);
  }
  for (;;) {
    recipe.macros = unit.macros;
    std::erase_if(recipe.macros, [&](StringRef macro) { return !relevant.contains(macro_name(macro)); });
    const Prelude& prelude = load_or_build(recipe, arch);
    const std::size_t known = relevant.size();
    for (const StringRef macro : unit.macros) {
      if (prelude.identifiers.contains(macro_name(macro))) relevant.insert(macro_name(macro));
    }
    if (relevant.size() > known) continue;
    const auto shadows = [&](const std::string& directory) {
      return !llvm::is_contained(recipe.system_include_dirs, directory) && prelude.is_shadowed_by(directory);
    };
    return llvm::any_of(unit.include_dirs, shadows) || llvm::any_of(unit.system_include_dirs, shadows)
               ? StringRef()
               : prelude.header;
  }
}

}  // namespace watchdog::lint
