#include "launches/trails.hpp"

#include <llvm/ADT/STLExtras.h>

#include <numeric>
#include <ranges>

namespace watchdog::lint {
namespace {

constexpr std::size_t max_events = 8;

Grade grade_of(const PathNode& end) {
  const PathState& state = end.state;
  if (end.outcome == PathEnd::aborted) return Grade::aborted;
  if (!is_loss(end.outcome)) return Grade::used;
  if (end.outcome == PathEnd::late) return Grade::late;
  if (end.outcome == PathEnd::endless)
    return state.waited || state.debug_checked ? Grade::endless_after_lesser_check : Grade::endless;
  if (state.skipped_loop) return Grade::lost_past_loop;
  if (state.debug_checked) return Grade::debug_only;
  return state.waited ? Grade::sync_only : Grade::unchecked;
}

/// The edges of the paths, reversed and kept in one array.
class Predecessors {
 public:
  explicit Predecessors(const Paths& paths) : starts_(paths.size() + 1) {
    for (NodeId id = 0; id < paths.size(); ++id)
      for (const NodeId next : paths.next(id)) ++starts_[next];
    std::inclusive_scan(starts_.begin(), starts_.end(), starts_.begin());
    nodes_.resize(starts_.back());
    for (NodeId id = 0; id < paths.size(); ++id)
      for (const NodeId next : paths.next(id)) nodes_[--starts_[next]] = id;
  }

  llvm::ArrayRef<NodeId> of(NodeId id) const {
    return llvm::ArrayRef(nodes_).slice(starts_[id], starts_[id + 1] - starts_[id]);
  }

 private:
  std::vector<unsigned> starts_;
  std::vector<NodeId> nodes_;
};

}  // namespace

// Searches backwards from the ends, the worst first, so that each node is visited once.
Trails::Trails(const Program& program, const Paths& paths)
    : program_(program), paths_(paths), labels_(paths.size()) {
  const Predecessors before(paths);
  std::map<Grade, std::vector<NodeId>, std::greater<>> ends;
  for (NodeId id = 0; id < paths.size(); ++id) {
    if (paths.node(id).outcome != PathEnd::open) ends[grade_of(paths.node(id))].push_back(id);
  }
  std::vector<NodeId> order;
  for (const auto& [grade, nodes] : ends) {
    std::size_t done = order.size();
    for (const NodeId id : nodes) labels_[id] = {grade, 0, id, id, id, true};
    llvm::append_range(order, nodes);
    for (; done < order.size(); ++done) {
      const NodeId id = order[done];
      for (const NodeId earlier : before.of(id)) {
        if (labels_[earlier].grade) continue;
        labels_[earlier] = {grade, labels_[id].distance + 1};
        order.push_back(earlier);
      }
    }
  }
}

// Ties go by location, so that the way does not depend on which other units were parsed.
NodeId Trails::choose_way(NodeId id) const {
  Label& label = labels_[id];
  const auto& nexts = paths_.next(id);
  auto ways = nexts | std::views::filter([&](NodeId next) {
                return labels_[next].grade == label.grade && labels_[next].distance + 1 == label.distance;
              });
  return label.toward = std::ranges::min(ways, {}, [&](NodeId next) {
           const PathNode& node = paths_.node(next);
           return std::tuple(program_.locate(node.place), node.outcome, node.state);
         });
}

void Trails::follow(NodeId start) const {
  std::vector<NodeId> way;
  for (NodeId id = start; !labels_[id].is_followed; id = choose_way(id)) way.push_back(id);
  for (const NodeId id : llvm::reverse(way)) {
    Label& label = labels_[id];
    label.end = labels_[label.toward].end;
    label.next_event = event_at(id) ? id : labels_[label.toward].next_event;
    label.is_followed = true;
  }
}

std::optional<Event> Trails::event_at(NodeId id) const {
  using enum Event::Kind;
  const PathNode& node = paths_.node(id);
  const PathNode& next = paths_.node(labels_[id].toward);
  const Step& step = program_.step(node.place);
  if (node.place.step == exit_step)
    return next.is_after ? std::optional(Event{returns_to, next.place}) : std::nullopt;
  if (next.place.step == entry_step && next.outcome == PathEnd::open) return Event{calls, node.place};
  if (next.state.debug_checked != node.state.debug_checked) return Event{checks_in_debug, node.place};
  if (next.state.waited != node.state.waited) return Event{checks_wait, node.place};
  const bool fetches = step.action == Action::read || step.action == Action::peek;
  if (fetches && next.state.status != node.state.status && !next.state.status.empty())
    return Event{reads, node.place};
  const bool decides =
      step.next.size() > 1 && labels_[id].grade > Grade::used &&
      llvm::any_of(paths_.next(id), [&](NodeId other) { return labels_[other].grade == Grade::used; });
  if (!decides) return std::nullopt;
  return Event{next.state.skipped_loop != node.state.skipped_loop ? skips_loop : branches, node.place};
}

Trail Trails::from(NodeId start) const {
  const Label& label = labels_[start];
  if (!label.grade) return {.end = {.place = paths_.node(start).place, .outcome = PathEnd::aborted}};
  follow(start);
  Trail trail{.grade = *label.grade, .end = paths_.node(label.end)};
  for (NodeId id = label.next_event; id != label.end && trail.events.size() < max_events;
       id = labels_[labels_[id].toward].next_event)
    trail.events.push_back(*event_at(id));
  return trail;
}

}  // namespace watchdog::lint
