#include "launches/status.hpp"

#include <algorithm>
#include <functional>

namespace watchdog::lint {
namespace {

constexpr std::array tracks{&PathState::status, &PathState::wait};

void forget(PathState& state, Slot slot) {
  for (const auto track : tracks) (state.*track).remove(slot);
}

void forget_temporaries(PathState& state, const std::vector<Slot>& taken) {
  for (const Slot slot : taken)
    if (slot >= first_temporary_slot) forget(state, slot);
}

void note_checked_wait(PathState& state) {
  state.waited = true;
  state.wait = {};
}

/// Returns whether the followed status is among the values.
bool use(const std::vector<Slot>& values, PathState& state) {
  if (state.wait.has_any(values)) note_checked_wait(state);
  const bool used = state.status.has_any(values);
  forget_temporaries(state, values);
  return used;
}

PathEnd assign(const Step& step, PathState& state) {
  for (const auto track : tracks) {
    Holders& holders = state.*track;
    const bool copied = holders.has_any(step.values);
    holders.remove(step.target);
    if (copied) holders.add(step.target);
  }
  forget_temporaries(state, step.values);
  if (!state.is_lost()) return PathEnd::open;
  return step.target == no_slot ? PathEnd::discarded : PathEnd::overwritten;
}

PathEnd call_cuda(const Step& step, PathState& state) {
  forget(state, step.target);
  const bool pending = state.status.has(last_error_slot);
  const bool fetches = step.action == Action::read || step.action == Action::peek;
  if (pending && (fetches || state.sticky)) state.status.add(step.target);
  if (step.action == Action::read && !state.sticky) state.status.remove(last_error_slot);
  if (step.action == Action::wait && !state.sticky && !state.waited) state.wait.add(step.target);
  return state.is_lost() ? PathEnd::discarded : PathEnd::open;
}

bool holds_a_value(Holders holders) {
  holders.remove(last_error_slot);
  return !holders.empty();
}

}  // namespace

void Holders::add(Slot slot) {
  if (slot == no_slot || has(slot)) return;
  (slots_.back() == no_slot ? slots_.back() : slots_.front()) = slot;
  std::ranges::sort(slots_, std::greater());
}

void Holders::remove(Slot slot) { std::ranges::fill(std::ranges::remove(slots_, slot), no_slot); }

bool Holders::has(Slot slot) const { return slot != no_slot && std::ranges::count(slots_, slot) != 0; }

bool Holders::has_any(const std::vector<Slot>& slots) const {
  return std::ranges::any_of(slots, [this](Slot slot) { return has(slot); });
}

PathState state_after(const Step& origin) {
  PathState state{
      .flags = origin.known, .sticky = origin.action == Action::wait, .debug_build = origin.debug_only};
  state.status.add(origin.target);
  if (origin.action != Action::driver_launch) state.status.add(last_error_slot);
  return state;
}

PathState state_while_running(const Step& launch) {
  PathState state{.flags = launch.known, .sticky = true, .debug_build = launch.debug_only, .running = true};
  state.status.add(last_error_slot);
  return state;
}

PathEnd take_step(const Step& step, PathState& state) {
  state.flags = step.flags_after(state.flags);
  switch (step.action) {
    case Action::launch:
    case Action::driver_launch:
    case Action::read:
    case Action::peek:
    case Action::wait:
    case Action::cuda_call:
      return call_cuda(step, state);
    case Action::thrust_call:
      if (state.sticky) return PathEnd::used;
      state.status.remove(last_error_slot);
      return state.is_lost() ? PathEnd::wiped_by_thrust : PathEnd::open;
    case Action::assign:
      return assign(step, state);
    case Action::use:
      return use(step.values, state) ? PathEnd::used : PathEnd::open;
    case Action::debug_use:
      state.debug_checked |= !state.debug_build && state.status.has_any(step.values);
      return PathEnd::open;
    case Action::end_program:
      return step.truth == Truth::yes ? PathEnd::program_ends : PathEnd::endless;
    case Action::nothing:
    case Action::call:
    case Action::set_flag:
    case Action::repeat:
      break;
  }
  return PathEnd::open;
}

PathEnd take_unseen_call(const Step& call, bool reads_last_error, PathState& state) {
  state.flags = call.flags_after(state.flags);
  for (const Argument& argument : call.arguments)
    if (use(argument.values, state)) return PathEnd::passed_on;
  return reads_last_error && state.status.has(last_error_slot) ? PathEnd::used : PathEnd::open;
}

PathState state_on_entry(const Step& call, const PathState& caller) {
  PathState entry = caller;
  entry.flags = {};
  for (const auto track : tracks) {
    entry.*track = {};
    if ((caller.*track).has(last_error_slot)) (entry.*track).add(last_error_slot);
    for (const Argument& argument : call.arguments)
      if ((caller.*track).has_any(argument.values)) (entry.*track).add(argument.parameter);
  }
  PathState rest = caller;
  for (const Argument& argument : call.arguments) forget_temporaries(rest, argument.values);
  entry.kept_by_caller |= holds_a_value(rest.status);
  return entry;
}

KnownFlags flags_on_entry(const Step& call, const FunctionFacts& callee, KnownFlags caller) {
  KnownFlags flags;
  for (const auto& [parameter, flag] : callee.switches) {
    const auto argument = std::ranges::find(call.arguments, parameter, &Argument::parameter);
    if (argument != call.arguments.end())
      flags.set(flag, argument->flag == none ? argument->truth : caller.get(argument->flag));
  }
  return flags;
}

PathState state_on_exit(const FunctionFacts& function, const PathState& state) {
  PathState exit = state;
  exit.flags = {};
  exit.flags.set(return_flag, state.flags.get(return_flag));
  for (const auto track : tracks) {
    exit.*track = {};
    const auto keep = [&](Slot slot) {
      if ((state.*track).has(slot)) (exit.*track).add(slot);
    };
    std::ranges::for_each(std::array{last_error_slot, return_slot}, keep);
    std::ranges::for_each(function.outputs, keep);
  }
  return exit;
}

PathEnd take_return(const Step& call, const FunctionFacts& callee, const PathState& exit, PathState& state) {
  for (const Argument& argument : call.arguments) forget_temporaries(state, argument.values);
  forget(state, last_error_slot);
  forget(state, call.target);
  state.flags.set(result_flag, exit.flags.get(return_flag));
  state.debug_checked = exit.debug_checked;
  state.skipped_loop = exit.skipped_loop;
  state.running = exit.running;
  for (const auto track : tracks) {
    if ((exit.*track).has(last_error_slot)) (state.*track).add(last_error_slot);
    if ((exit.*track).has(return_slot)) (state.*track).add(call.target);
    for (const Slot output : callee.outputs) {
      if (!(exit.*track).has(output)) continue;
      const auto argument = std::ranges::find(call.arguments, output, &Argument::parameter);
      if (argument != call.arguments.end() && argument->written != no_slot) {
        (state.*track).add(argument->written);
      } else if (track == &PathState::status) {
        // It goes to storage that outlives the caller.
        return PathEnd::used;
      } else {
        state.waited = true;
      }
    }
  }
  if (state.waited || exit.waited) note_checked_wait(state);
  return state.is_lost() ? PathEnd::dropped_by_caller : PathEnd::open;
}

bool hands_status_out(PathState& exit) {
  if (holds_a_value(exit.wait)) note_checked_wait(exit);
  return holds_a_value(exit.status);
}

}  // namespace watchdog::lint
