// A translation unit's functions, reduced to what they do with CUDA statuses. Plain data, free of Clang
// and independent of the settings.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fix/fix_facts.hpp"
#include "launches/flow.hpp"

namespace watchdog::lint {

/// A function that steps call, or whose address is taken.
struct Callee {
  /// As a person would write it, without template arguments.
  std::string name;
  /// The word that another file has to contain in order to call or define it.
  std::string word;
  /// For a method, the name of a class whose declaration that file has to see. It may be empty.
  std::string owner;
  /// The same in every unit. Empty if no other unit can define or override it.
  std::string key;
  /// The file that first declares it.
  std::string declared_in;
  /// Its index in `LaunchFacts::functions`, if the unit defines it.
  int definition = none;
  bool takes_status = false;
  bool has_c_linkage = false;
  bool operator==(const Callee&) const = default;
};

struct FunctionFacts {
  /// Its index in `LaunchFacts::callees`.
  int identity = none;
  /// Where its body starts. All copies and instantiations of one function share this.
  Position at;
  /// Other units can call this very definition; of an inline or static function each has its own copy.
  bool exported = false;
  bool is_virtual = false;
  bool is_main = false;
  bool is_kernel = false;
  /// A template as written, not an instantiation.
  bool is_pattern = false;
  /// The virtual functions that it overrides, directly or not, as indices into `LaunchFacts::callees`.
  std::vector<int> overrides;
  /// The parameters through which it writes to the caller's variables.
  std::vector<Slot> outputs;
  std::vector<Switch> switches;
  /// Control enters at `entry_step` and leaves at `exit_step`. Empty if another function has them.
  std::vector<Step> steps;
  /// What the steps call, as indices into `LaunchFacts::callees`.
  std::vector<int> callees;
  /// As indices into `LaunchFacts::functions`: the first one with the same steps, and the first whose callees
  /// act the same too.
  unsigned steps_from = 0;
  unsigned acts_as = 0;
  bool operator==(const FunctionFacts&) const = default;
};

/// A launch or a wait in the project's own code.
struct SiteFacts {
  /// The kernel, or the API function.
  std::string name;
  FixPlace fix;
  bool operator==(const SiteFacts&) const = default;
};

/// A function is handed to code that is out of sight, which may call it from anywhere.
struct Escape {
  int callee = none;
  Position at;
  bool operator==(const Escape&) const = default;
};

struct LaunchFacts {
  std::vector<std::string> files;
  std::vector<Callee> callees;
  std::vector<FunctionFacts> functions;
  std::vector<SiteFacts> sites;
  std::vector<Escape> escapes;
  FixFacts fix;
  bool operator==(const LaunchFacts&) const = default;
};

}  // namespace watchdog::lint
