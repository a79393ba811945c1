// Where one status is at one point of a path, and what each step does to it.
#pragma once

#include <llvm/ADT/Hashing.h>

#include <array>
#include <cstdint>

#include "launches/launch_facts.hpp"

namespace watchdog::lint {

/// The slots that hold a status. Beyond a few, the latest variables are forgotten, which errs towards a
/// report.
class Holders {
 public:
  void add(Slot slot);
  void remove(Slot slot);
  bool has(Slot slot) const;
  bool has_any(const std::vector<Slot>& slots) const;
  bool empty() const { return slots_.front() == no_slot; }
  auto operator<=>(const Holders&) const = default;
  friend llvm::hash_code hash_value(const Holders& holders) {
    return llvm::hash_combine_range(holders.slots_);
  }

 private:
  /// Descending, so that the free ones come last.
  std::array<Slot, 4> slots_{};
};

struct PathState {
  /// Who holds the status that is followed.
  Holders status;
  /// Who holds the result of a later wait.
  Holders wait;
  KnownFlags flags;
  /// The status is that of a wait. A timeout is sticky: every later CUDA call returns it again.
  bool sticky = false;
  /// The path passes through code that only a debug build has, so debug checks count on it.
  bool debug_build = false;
  /// A function further up the stack still has the status in a variable.
  bool kept_by_caller = false;
  /// The result of a wait has been used.
  bool waited = false;
  /// A debug build would have used the status by now.
  bool debug_checked = false;
  /// The path has passed a `for` loop without running it.
  bool skipped_loop = false;
  /// The path is on its way from a launch to the first wait, and only there can a timeout show.
  bool running = false;
  auto operator<=>(const PathState&) const = default;

  bool is_lost() const { return status.empty() && !kept_by_caller; }
};

/// How a path ends for a status.
enum class PathEnd : std::uint8_t {
  /// It does not end here.
  open,
  aborted,
  used,
  /// Passed to a function whose body is out of sight.
  passed_on,
  /// Returned by a function whose callers are not known.
  returned,
  /// The path may go round for ever, or end the program as a success. That counts only if no path leads
  /// to a use.
  endless,
  /// Another CUDA call comes first. That counts only under --strict.
  late,
  discarded,
  wiped_by_thrust,
  overwritten,
  /// The variable that holds it ends with its function.
  unused,
  dropped_by_caller,
  no_caller,
  unknown_caller,
  program_ends,
  kernel_ends,
};

inline bool is_loss(PathEnd outcome) { return outcome >= PathEnd::endless; }

/// The state just after a launch or a wait, for the status of that call.
PathState state_after(const Step& origin);

/// The state just after a launch, for its timeout.
PathState state_while_running(const Step& launch);

/// Takes any step but a call.
PathEnd take_step(const Step& step, PathState& state);

/// Takes a call whose body is out of sight. What it is given counts as used; a checker that takes no
/// status is trusted to read the last-error status.
PathEnd take_unseen_call(const Step& call, bool reads_last_error, PathState& state);

/// The state in which a callee starts.
PathState state_on_entry(const Step& call, const PathState& caller);

/// What a call's arguments say of the flags of `callee`, given the caller's.
KnownFlags flags_on_entry(const Step& call, const FunctionFacts& callee, KnownFlags caller);

/// Reduces the state at a function's end to what a caller can see.
PathState state_on_exit(const FunctionFacts& function, const PathState& state);

/// Brings the callee's `exit` state back into the `state` that the caller had before the call.
PathEnd take_return(const Step& call, const FunctionFacts& callee, const PathState& exit, PathState& state);

/// Ends a path at the exit of a function whose caller is not known. Returns whether it hands the status out.
bool hands_status_out(PathState& exit);

}  // namespace watchdog::lint
