#pragma once

#include <llvm/ADT/StringMap.h>

#include <map>
#include <memory>
#include <mutex>

#include "cache/disk_cache.hpp"
#include "cache/trace.hpp"
#include "parse/preamble.hpp"

namespace watchdog::lint {

/// A unit that is about to be parsed, as far as its text tells.
struct PlannedUnit {
  const Unit* unit = nullptr;
  /// The names that it may include from outside the project.
  std::vector<std::string> includes;
  /// That of its first pass.
  unsigned arch = 0;
  /// It names __CUDA_ARCH__, so it may need more than one pass.
  bool tests_arch = false;
  /// Its head will hold the headers that a preamble lacks.
  bool gets_a_head = false;
};

/// Builds preambles, and keeps them between runs. One holds the standard and toolkit headers of all the units
/// that it can serve: those whose flags agree, and whose macros and include paths cannot change it.
class Preambles {
 public:
  Preambles(const DiskCache& cache, Snapshot& files);
  ~Preambles();

  /// Announces the units that come next. Returns a unit and an architecture for each preamble that is worth
  /// asking for first, so that they are built side by side. Not thread-safe.
  std::vector<std::pair<const Unit*, unsigned>> expect(std::vector<PlannedUnit> units);

  /// The preamble for a pass, valid as long as this object, or nothing if none fits. Thread-safe.
  std::optional<Preamble> for_pass(const Unit& unit, unsigned arch, bool with_libraries, Trace& trace);

 private:
  struct Recipe;
  struct Built;
  struct Family;

  Family& family_of(const Unit& unit, unsigned arch);
  Built* choose(Family& family, const Unit& unit, bool with_libraries);
  Recipe write_recipe(const Family& family, const Unit& unit, bool with_libraries) const;
  Built& build(Family& family, Recipe recipe);
  bool load(const Family& family, Built& built);
  std::vector<unsigned> misread_files(Family& family, Built& built, const Unit& unit, Trace& trace);

  const DiskCache& cache_;
  Snapshot& files_;
  /// Their `includes` are cut down to the library headers.
  std::map<const Unit*, PlannedUnit> planned_;
  std::mutex mutex_;
  llvm::StringMap<std::unique_ptr<Family>> families_;
};

}  // namespace watchdog::lint
