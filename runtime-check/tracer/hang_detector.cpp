#include "tracer/hang_detector.hpp"

#include <algorithm>
#include <boost/range/adaptor/reversed.hpp>
#include <span>
#include <unordered_set>

namespace watchdog::check {
namespace {

struct Unfinished {
  PendingKernel kernel;
  LaunchMarks marks;
};

/// Drops the kernels that a passed mark proves to have ended.
std::vector<Unfinished> drop_finished(const std::vector<PendingKernel>& pending,
                                      const MarksByLaunch& all_marks) {
  std::vector<Unfinished> unfinished;
  std::unordered_set<std::uint64_t> passed_streams;
  for (const PendingKernel& kernel : boost::adaptors::reverse(pending)) {
    const auto found = all_marks.find(kernel.launch);
    const LaunchMarks marks = found == all_marks.end() ? LaunchMarks{} : found->second;
    // A graph's kernels may run on streams of the driver's own, so their order says nothing.
    const bool overtaken = !marks.graph && passed_streams.contains(kernel.stream);
    if (marks.after != Mark::passed && !overtaken) unfinished.push_back({kernel, marks});
    if (!marks.graph && (marks.before == Mark::passed || marks.after == Mark::passed)) {
      passed_streams.insert(kernel.stream);
    }
  }
  std::ranges::reverse(unfinished);
  return unfinished;
}

bool may_be_waiting(const LaunchMarks& marks) { return marks.may_wait || marks.before == Mark::ahead; }

/// The kernels from the first up to the next mark that is still ahead: one of them is running now.
/// Empty if there is no such mark, or if something other than a kernel may be what keeps it ahead.
std::vector<PendingKernel> up_to_next_mark(std::span<const Unfinished> unfinished) {
  const auto& [first, first_marks] = unfinished.front();
  std::vector<PendingKernel> group;
  for (const auto& [kernel, marks] : unfinished) {
    if (first_marks.graph ? kernel.launch != first.launch : kernel.stream != first.stream) continue;
    if (may_be_waiting(marks) || marks.graph != first_marks.graph) return {};
    group.push_back(kernel);
    if (!marks.graph && marks.after == Mark::ahead) return group;
  }
  if (first_marks.after != Mark::ahead) return {};
  return group;
}

}  // namespace

std::optional<RunningKernel> HangDetector::update(const std::vector<PendingKernel>& pending,
                                                  const MarksByLaunch& marks, double flushed_ms,
                                                  double now_ms) {
  const std::vector<Unfinished> unfinished = drop_finished(pending, marks);
  auto suspect = std::ranges::find_if(unfinished, [&](const Unfinished& each) {
    return suspect_ && each.kernel.record == suspect_->record && each.kernel.launch == suspect_->launch;
  });
  if (suspect == unfinished.end()) {
    // Past a waiting kernel, only one with a mark of its own is known not to be behind it.
    suspect = std::ranges::find_if(unfinished, [&](const Unfinished& each) {
      return !may_be_waiting(each.marks) && (&each == unfinished.data() || each.marks.before == Mark::passed);
    });
    suspect_.reset();
    if (suspect == unfinished.end()) return std::nullopt;
    suspect_ = suspect->kernel;
    since_ms_ = now_ms;
  }

  RunningKernel running{.names = {suspect_->name}, .grid = suspect_->grid};
  // CUPTI completes records in order, so a flush speaks only for the first.
  if (suspect_->record == pending.front().record) running.at_least_ms = std::max(0.0, flushed_ms - since_ms_);
  const auto group = up_to_next_mark({suspect, unfinished.end()});
  if (group.empty()) return running;
  const double longest_of_group_ms = (now_ms - since_ms_) / static_cast<double>(group.size());
  if (longest_of_group_ms > running.at_least_ms) {
    running.at_least_ms = longest_of_group_ms;
    for (const auto& kernel : group) running.names.insert(kernel.name);
  }
  return running;
}

}  // namespace watchdog::check
