// Links the functions of the parsed units, as a linker would that does not know which units form a program.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "launches/judge.hpp"
#include "launches/questions.hpp"

namespace watchdog::lint {

/// A function among those of all units.
using FunctionId = unsigned;
using FunctionIds = llvm::SmallVector<FunctionId, 2>;

struct Place {
  FunctionId function = 0;
  unsigned step = 0;
  auto operator<=>(const Place&) const = default;
};

struct Callers {
  llvm::SmallVector<Place, 2> calls;
  /// Where the function is handed to code that is out of sight.
  std::optional<Location> escape;
  /// Whether anything but the function itself calls it.
  bool any_other = false;
};

class Program {
 public:
  explicit Program(const ProjectFacts& project);

  FunctionId size() const { return static_cast<FunctionId>(units_of_.size()); }
  std::size_t unit_of(FunctionId id) const { return units_of_[id]; }
  bool has_main(std::size_t unit) const { return has_main_[unit]; }
  const LaunchFacts& facts_of(FunctionId id) const { return project_.facts[unit_of(id)]->launches; }
  /// The function at `index` in the unit of `neighbour`.
  FunctionId beside(FunctionId neighbour, unsigned index) const {
    return first_of_[unit_of(neighbour)] + index;
  }
  const FunctionFacts& function(FunctionId id) const { return facts_of(id).functions[id - beside(id, 0)]; }
  const Callee& identity(FunctionId id) const { return facts_of(id).callees[function(id).identity]; }
  const std::vector<Step>& steps(FunctionId id) const { return *steps_[id]; }
  const Step& step(Place place) const { return steps(place.function)[place.step]; }
  const Callee& callee(Place call) const { return facts_of(call.function).callees[callee_index(call)]; }

  Location locate(FunctionId id, Position position) const;
  Location locate(Place place) const { return locate(place.function, step(place).at); }

  /// For a copy of a function that nothing calls: the first such copy, since all of them return to the
  /// callers of the other copies. For any other function, itself.
  FunctionId stand_in(FunctionId id) const;

  /// The bodies one of which a call runs. Empty if they are out of sight.
  llvm::ArrayRef<FunctionId> targets(Place call);
  const Callers& callers(FunctionId id);

  const Questions& questions() const { return questions_; }

 private:
  /// All copies and instantiations of a function, in any unit.
  struct Twins {
    FunctionIds members;
    bool is_instantiated = false;
  };
  /// Two programs may each have a class of one name; then they declare it in different files.
  using VirtualKey = std::pair<llvm::StringRef, llvm::StringRef>;
  static VirtualKey virtual_key(const Callee& callee) { return {callee.key, callee.declared_in}; }

  const Twins& twins_of(FunctionId id) const { return twins_[twins_of_[id]]; }
  bool is_idle(FunctionId id) const { return !own_callers_[id].any_other && !own_callers_[id].escape; }

  int callee_index(Place call) const { return function(call.function).callees[step(call).callees.front()]; }
  void link(std::size_t unit);
  llvm::ArrayRef<FunctionId> resolve(std::size_t unit, int callee, bool is_virtual);
  FunctionIds nearest(std::size_t unit, const Callee& callee, llvm::ArrayRef<FunctionId> definitions) const;

  const ProjectFacts& project_;
  std::vector<std::size_t> units_of_;
  std::vector<FunctionId> first_of_;
  std::vector<const std::vector<Step>*> steps_;
  std::vector<bool> has_main_;
  llvm::DenseMap<llvm::StringRef, FunctionIds> exported_;
  /// For each virtual function: its definitions and those of its overriders, by their own keys.
  llvm::DenseMap<VirtualKey, std::map<VirtualKey, FunctionIds>> overriders_;
  std::vector<Twins> twins_;
  std::vector<unsigned> twins_of_;
  /// By unit and callee, for a plain call and for a virtual one.
  std::vector<std::vector<std::array<std::optional<FunctionIds>, 2>>> resolved_;
  std::vector<Callers> own_callers_;
  std::map<FunctionId, Callers> all_callers_;
  Questions questions_;
};

}  // namespace watchdog::lint
