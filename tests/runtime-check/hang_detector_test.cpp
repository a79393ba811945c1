#include "tracer/hang_detector.hpp"

#include <gmock/gmock.h>

#include <random>

#include "tracer/marking_policy.hpp"

namespace watchdog::check {
namespace {

using testing::ElementsAre;

constexpr LaunchMarks running_marks{Mark::passed, Mark::ahead};
constexpr LaunchMarks queued_marks{Mark::ahead, Mark::ahead};

PendingKernel pending(LaunchId launch, const char* name, std::uint64_t stream = 1) {
  return {name, launch, stream, name};
}

/// What the detector says after a second in which nothing changed.
std::optional<RunningKernel> after_a_second(const std::vector<PendingKernel>& kernels,
                                            const MarksByLaunch& marks, bool flush_blocked) {
  HangDetector detector;
  detector.update(kernels, marks, 0, 0);
  return detector.update(kernels, marks, flush_blocked ? 0 : 1000, 1000);
}

TEST(HangDetector, AccusesTheOldestKernel) {
  const auto running = after_a_second({pending(1, "a"), pending(2, "b", 2)}, {}, false);
  EXPECT_THAT(running->names, ElementsAre("a"));
  EXPECT_EQ(running->at_least_ms, 1000);
}

TEST(HangDetector, NeedsAMarkWhileTheFlushIsBlocked) {
  EXPECT_EQ(after_a_second({pending(1, "a")}, {}, true)->at_least_ms, 0);
  EXPECT_EQ(after_a_second({pending(1, "a")}, {{1, running_marks}}, true)->at_least_ms, 1000);
}

TEST(HangDetector, SharesTheTimeAmongKernelsThatItCannotTellApart) {
  const auto running = after_a_second({pending(1, "a"), pending(2, "b"), pending(3, "c")},
                                      {{2, {.after = Mark::ahead}}}, true);
  EXPECT_THAT(running->names, ElementsAre("a", "b"));
  EXPECT_EQ(running->at_least_ms, 500);
}

TEST(HangDetector, AccusesNothingThatMayBeWaiting) {
  EXPECT_FALSE(after_a_second({pending(1, "a"), pending(2, "b")}, {{1, queued_marks}}, false));
  EXPECT_FALSE(
      after_a_second({pending(1, "a")}, {{1, {Mark::passed, Mark::ahead, true, /*may_wait=*/true}}}, false));
}

TEST(HangDetector, OrdersLaunchesAcrossTheWrapOfTheirIds) {
  EXPECT_TRUE(launched_before(0xFFFFFFFF, 1));
  EXPECT_FALSE(launched_before(1, 0xFFFFFFFF));
}

/// Random queues in two streams, with holds, the real marking policy and a flush that blocks at random.
TEST(HangDetector, NeverClaimsMoreThanAKernelRan) {
  struct Timed {
    PendingKernel kernel;
    Marking marking;
    double start;
    double end;
  };
  const char* const names[] = {"a", "b"};
  constexpr double longest_ms = 100;
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    std::vector<Timed> timeline(400);
    MarkingPolicy policy;
    double free_at[2] = {};
    std::uint64_t holds = 0;
    for (LaunchId id = 0; id < timeline.size(); ++id) {
      const auto stream = random() % 2;
      const char* name = names[random() % 2];
      if (random() % 60 == 0) {
        free_at[stream] += 500;
        ++holds;
      }
      const double start = free_at[stream];
      free_at[stream] += random() % 8 == 0 ? longest_ms : 1;
      timeline[id] = {{&timeline[id], id, stream, name},
                      policy.choose(name, &free_at[stream], 0, holds),
                      start,
                      free_at[stream]};
    }

    HangDetector detector;
    double flushed = 0;
    double most_claimed = 0;
    bool blocked = false;
    for (int now = 0; now < std::max(free_at[0], free_at[1]); now += 25) {
      if (random() % 30 == 0) blocked = !blocked;
      if (!blocked) flushed = now;
      std::vector<PendingKernel> kernels;
      MarksByLaunch marks;
      const auto mark = [&](bool exists, double time) {
        return !exists ? Mark::none : time <= now ? Mark::passed : Mark::ahead;
      };
      for (const auto& [kernel, marking, start, end] : timeline) {
        if (kernels.empty() && end <= flushed) continue;  // Records are completed in order.
        kernels.push_back(kernel);
        marks[kernel.launch] = {mark(marking == Marking::both, start), mark(marking != Marking::none, end)};
      }
      if (const auto running = detector.update(kernels, marks, flushed, now))
        most_claimed = std::max(most_claimed, running->at_least_ms);
    }
    EXPECT_LE(most_claimed, longest_ms) << "seed " << seed;
    EXPECT_GE(most_claimed, longest_ms / 2) << "seed " << seed;
  }
}

}  // namespace
}  // namespace watchdog::check
