#include "launches/paths.hpp"

#include <llvm/ADT/STLExtras.h>

namespace watchdog::lint {
namespace {

bool is_checker(const Callee& callee, const Settings& settings) {
  return llvm::any_of(settings.checkers, [&](llvm::StringRef checker) {
    // Namespaces are not recorded, so of a qualified name the last part has to do.
    return checker == callee.word || checker.ends_with("::" + callee.word);
  });
}

/// Whether another CUDA call is made while the last-error status has not even been fetched.
bool comes_too_soon(const Step& step, const PathState& state) {
  Holders unread;
  unread.add(last_error_slot);
  const bool calls_cuda = step.is_launch() || step.action == Action::wait || step.action == Action::cuda_call;
  return calls_cuda && !state.sticky && !state.kept_by_caller && state.status == unread;
}

unsigned hash_of(const PathNode& node) {
  const PathState& state = node.state;
  return llvm::hash_combine(node.place.function, node.place.step, node.context, state.status, state.wait,
                            state.flags.yes, state.flags.no, state.waited, state.skipped_loop, node.is_after,
                            node.outcome);
}

}  // namespace

NodeId Paths::explore(const PathNode& start) {
  const NodeId id = add(start);
  for (; expanded_ < size(); ++expanded_) expand(expanded_);
  return id;
}

NodeId Paths::explore_after(Place origin) {
  return explore({.place = origin, .state = state_after(program_.step(origin)), .is_after = true});
}

NodeId Paths::add(const PathNode& node) {
  Key key{hash_of(node), size(), &node};
  if (const auto known = ids_.find(key); known != ids_.end()) return known->id;
  key.node = &nodes_.emplace_back(node).node;
  ids_.insert(key);
  return key.id;
}

void Paths::link(NodeId from, const PathNode& to) {
  const NodeId id = add(to);
  nodes_[from].next.push_back(id);
}

void Paths::end(NodeId from, PathEnd outcome, const PathState& state) {
  link(from, {.place = node(from).place, .state = state, .outcome = outcome});
}

void Paths::expand(NodeId id) {
  const PathNode& at = node(id);
  if (at.outcome != PathEnd::open) return;
  const Step& step = program_.step(at.place);
  PathState state = at.state;
  if (at.is_after) return leave_step(id, state.is_lost() ? PathEnd::discarded : PathEnd::open, state);
  if (step.doomed) return end(id, PathEnd::aborted, state);
  if (is_too_far_ && at.context == none && is_too_far_(at.place)) return end(id, PathEnd::unused, state);
  if (at.place.step == exit_step) return leave_function(id);
  if (step.debug_only && !state.debug_build) return leave_step(id, PathEnd::open, state);
  if (step.action == Action::call) return call(id);
  if (state.running && step.action != Action::wait) {
    state.flags = step.flags_after(state.flags);
    if (!step.supersedes_launch()) leave_step(id, PathEnd::open, state);
    return;
  }
  state.running = false;
  if (step.action == Action::repeat) end(id, PathEnd::endless, state);
  if (settings_.strict && comes_too_soon(step, state)) end(id, PathEnd::late, state);
  const PathEnd outcome = take_step(step, state);
  leave_step(id, outcome, state);
}

void Paths::leave_step(NodeId id, PathEnd outcome, const PathState& state) {
  if (outcome != PathEnd::open) return end(id, outcome, state);
  const PathNode& at = node(id);
  const Step& step = program_.step(at.place);
  for (const Edge& edge : step.next) {
    // Where another CUDA call has failed, its error has replaced ours, and is being handled.
    if (edge.on_failure) continue;
    const Truth known = edge.when == Truth::unknown ? Truth::unknown : state.flags.get(step.flag);
    if (known != Truth::unknown && known != edge.when) continue;
    PathNode next{{at.place.function, edge.to}, state, at.context};
    if (edge.to == exit_step && at.context == none)
      next.place.function = program_.stand_in(at.place.function);
    next.state.skipped_loop |= edge.skips_loop && !state.running;
    link(id, next);
  }
}

void Paths::call(NodeId id) {
  const PathNode& at = node(id);
  const Step& step = program_.step(at.place);
  PathState entry = state_on_entry(step, at.state);
  const Callee& callee = program_.callee(at.place);
  const bool trusted =
      !at.state.running && step.dispatch != Dispatch::indirect && is_checker(callee, settings_);
  const bool is_given_nothing = entry.status.empty() && entry.wait.empty();
  if (trusted || is_given_nothing || program_.targets(at.place).empty()) {
    PathState state = at.state;
    const PathEnd outcome = take_unseen_call(step, trusted && !callee.takes_status, state);
    return leave_step(id, outcome, state);
  }
  for (FunctionId target : program_.targets(at.place)) {
    // A path that looks for the first wait has to tell its copies apart.
    if (!entry.running) target = program_.beside(target, program_.function(target).acts_as);
    entry.flags = flags_on_entry(step, program_.function(target), at.state.flags);
    const auto [known, added] = context_ids_.try_emplace({target, entry}, contexts_.size());
    if (added) contexts_.emplace_back();
    Context& context = contexts_[known->second];
    context.calls.push_back(id);
    link(id, {{target, entry_step}, entry, known->second});
    for (const NodeId exit : context.exits) resume(id, exit);
  }
}

void Paths::leave_function(NodeId id) {
  const PathNode& at = node(id);
  const FunctionId self = at.place.function;
  const FunctionFacts& function = program_.function(self);
  PathState exit = state_on_exit(function, at.state);
  if (exit.is_lost()) return end(id, PathEnd::unused, exit);
  // Paths that differ only in the function's own variables go on as one.
  if (exit != at.state) return link(id, {at.place, exit, at.context});

  if (at.context != none) {
    contexts_[at.context].exits.push_back(id);
    for (const NodeId call : contexts_[at.context].calls) resume(call, id);
    return;
  }

  const Callers& callers = program_.callers(self);
  for (const Place call : callers.calls) {
    const Step& step = program_.step(call);
    const PathState before{
        .flags = step.known, .sticky = exit.sticky, .debug_build = exit.debug_build || step.debug_only};
    return_to(id, {call, before}, self, exit);
  }
  if (exit.running) return;
  // Functions that only call each other have no caller either.
  if (callers.any_other && !callers.escape) return end(id, PathEnd::endless, exit);
  const PathEnd loss = function.is_main     ? PathEnd::program_ends
                       : function.is_kernel ? PathEnd::kernel_ends
                       : callers.escape     ? PathEnd::unknown_caller
                                            : PathEnd::no_caller;
  const bool handed_out = hands_status_out(exit);
  end(id, handed_out ? PathEnd::returned : loss, exit);
}

// The edge past a callee starts at the call, so that a path leaves by the call that it came in by.
// A path that starts at a wait inside the callee has no such call, and may leave by any.
void Paths::resume(NodeId call, NodeId exit) {
  const PathNode& last = node(exit);
  const bool waited_inside = node(call).state.running && !last.state.running;
  return_to(waited_inside ? exit : call, node(call), last.place.function, last.state);
}

void Paths::return_to(NodeId from, PathNode call, FunctionId callee, const PathState& exit) {
  call.is_after = true;
  call.outcome = take_return(program_.step(call.place), program_.function(callee), exit, call.state);
  link(from, call);
}

}  // namespace watchdog::lint
