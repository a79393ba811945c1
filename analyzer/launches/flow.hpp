// The steps of a function's flow graph.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <compare>
#include <cstdint>
#include <vector>

namespace watchdog::lint {

/// An index that refers to nothing.
inline constexpr int none = -1;

struct Position {
  /// An index into `LaunchFacts::files`.
  unsigned file = 0;
  unsigned line = 0;
  unsigned column = 0;
  auto operator<=>(const Position&) const = default;
};

/// Something that can hold a status within one function.
using Slot = std::uint32_t;
inline constexpr Slot no_slot = 0;
/// The runtime's last-error status.
inline constexpr Slot last_error_slot = 1;
inline constexpr Slot return_slot = 2;
/// The parameters follow in order, then the local variables.
inline constexpr Slot first_parameter_slot = 3;
/// The results of calls. Each is gone once a step has taken it.
inline constexpr Slot first_temporary_slot = 1U << 31U;

enum class Truth : std::uint8_t { unknown, no, yes };

/// What is known of a function's flags: conditions that it tests more than once, or sets and then tests.
/// They keep `if (n > 0) launch; if (n > 0) check;` from showing a path that cannot happen.
struct KnownFlags {
  static constexpr int capacity = 16;
  std::uint16_t yes = 0;
  std::uint16_t no = 0;
  auto operator<=>(const KnownFlags&) const = default;

  void set(int flag, Truth truth) {
    if (flag == none) return;
    const unsigned bit = 1U << static_cast<unsigned>(flag);
    yes = static_cast<std::uint16_t>(truth == Truth::yes ? yes | bit : yes & ~bit);
    no = static_cast<std::uint16_t>(truth == Truth::no ? no | bit : no & ~bit);
  }
  Truth get(int flag) const {
    if (flag == none) return Truth::unknown;
    const unsigned bit = 1U << static_cast<unsigned>(flag);
    if ((yes & bit) != 0) return Truth::yes;
    return (no & bit) != 0 ? Truth::no : Truth::unknown;
  }
};

/// Whether the latest call returned something other than zero, and whether this function will.
inline constexpr int result_flag = 0;
inline constexpr int return_flag = 1;

enum class Action : std::uint8_t {
  nothing,
  /// `<<<>>>` or a runtime launch function: a refusal goes to the last-error status, and to `target`.
  launch,
  /// A refusal goes to `target` alone.
  driver_launch,
  /// Moves the last-error status to `target`.
  read,
  /// Copies the last-error status to `target`.
  peek,
  wait,
  /// Any other call that returns a CUDA status.
  cuda_call,
  /// Thrust clears the last-error status unread, and throws if a call of its own fails.
  thrust_call,
  call,
  /// `target` takes `values`.
  assign,
  /// `values` decide a branch, or reach output or storage that other code reads.
  use,
  /// Stands for code that only a debug build has, and that would use `values`.
  debug_use,
  set_flag,
  /// The way back to the top of a loop.
  repeat,
  /// Ends the program. `truth` says whether that is surely as a success; it is never surely a failure.
  end_program,
};

struct Edge {
  unsigned to = 0;
  /// The value that the step's `flag` has on this edge.
  Truth when = Truth::unknown;
  /// Taken only if some CUDA call has failed.
  bool on_failure = false;
  /// Leaves a `for` loop before its first round.
  bool skips_loop = false;
  bool operator==(const Edge&) const = default;
};

struct Argument {
  Slot parameter = no_slot;
  std::vector<Slot> values;
  /// The caller's variable that the callee can write through this parameter.
  Slot written = no_slot;
  /// Whether it is other than zero: as the caller's `flag` says, or without one `truth`.
  int flag = none;
  Truth truth = Truth::unknown;
  bool operator==(const Argument&) const = default;
};

/// A parameter that the function tests, and the flag that stands for that test.
struct Switch {
  Slot parameter = no_slot;
  int flag = none;
  bool operator==(const Switch&) const = default;
};

/// How a call step reaches its callees.
enum class Dispatch : std::uint8_t {
  direct,
  /// Also to every overrider.
  virtual_call,
  /// Through a pointer or a library: they may be called here, and so may others.
  indirect,
};

struct Step {
  Action action = Action::nothing;
  Position at;
  Slot target = no_slot;
  std::vector<Slot> values;
  llvm::SmallVector<Edge, 2> next;

  /// Indices into `FunctionFacts::callees`.
  llvm::SmallVector<int, 2> callees;
  Dispatch dispatch = Dispatch::direct;
  std::vector<Argument> arguments;
  /// For a launch or a wait in the project's own code, an index into `LaunchFacts::sites`.
  int site = none;

  /// The flag that the step sets, or that its edges test.
  int flag = none;
  /// The value to set: that of `copied_flag`, or without one `truth`.
  int copied_flag = none;
  Truth truth = Truth::unknown;
  /// What holds on every path to this step.
  KnownFlags known;

  /// A release build does not have this step.
  bool debug_only = false;
  /// Every path from here throws or aborts.
  bool doomed = false;

  bool operator==(const Step&) const = default;

  bool is_launch() const { return action == Action::launch || action == Action::driver_launch; }

  /// Whether a timeout of an earlier launch is this step's to report, or that of the next launch.
  bool supersedes_launch() const {
    return is_launch() || action == Action::wait || action == Action::thrust_call;
  }

  KnownFlags flags_after(KnownFlags flags) const {
    if (action == Action::call) flags.set(result_flag, Truth::unknown);
    if (action == Action::set_flag) flags.set(flag, copied_flag == none ? truth : flags.get(copied_flag));
    return flags;
  }
};

inline constexpr unsigned entry_step = 0;
inline constexpr unsigned exit_step = 1;

}  // namespace watchdog::lint
