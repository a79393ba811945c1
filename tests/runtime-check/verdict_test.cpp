#include "run/verdict.hpp"

#include <gmock/gmock.h>

#include "limits/quantities.hpp"

namespace watchdog::check {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const Rules rules{.budget = {{2000, "option", "given by --limit"}}, .kill_after_ms = 10'000};

Measurements one_launch(double ms) {
  Measurements measurements;
  measurements.kernels["_Z4stepi"].add({8, 2, 1}, ms);
  return measurements;
}

TEST(Verdict, AllowsExactlyTheBudget) {
  EXPECT_EQ(judge(one_launch(1600), rules, false).verdict, Verdict::pass);
  const auto over = judge(one_launch(1610), rules, false);
  EXPECT_EQ(over.verdict, Verdict::over_budget);
  EXPECT_THAT(over.problems,
              ElementsAre("step(int) with grid 8x2 took 1.61 s, over the budget of 1.6 s for this limit"));
}

TEST(Verdict, RanksOverBudgetAboveAGap) {
  for (const auto& [ms, code] : {std::pair(1, 125), std::pair(1700, 124)}) {
    Measurements measurements = one_launch(ms);
    measurements.gaps = {"lost"};
    EXPECT_EQ(exit_code_of(judge(measurements, rules, false).verdict), code);
  }
}

TEST(Verdict, TakesAnotherErrorAfterALongRunAsOverBudget) {
  EXPECT_EQ(judge({.fault = Fault{719, RunningKernel{{"k"}, {}, 1900}}}, rules, false).verdict,
            Verdict::over_budget);
  EXPECT_EQ(judge({.fault = Fault{719, RunningKernel{{"k"}, {}, 10}}}, rules, false).verdict,
            Verdict::unmeasured);
  EXPECT_EQ(judge({.fault = Fault{702}}, rules, false).verdict, Verdict::timed_out);
}

TEST(Verdict, NamesEveryCandidateOfAHang) {
  const auto run = judge({.running = RunningKernel{{"a", "b"}, {}, 10'000}}, rules, true);
  EXPECT_THAT(run.problems, ElementsAre(HasSubstr("one of a, b was still running after 10 s")));
}

TEST(Measurements, KeepOnlyTheLargestSizes) {
  KernelTimes times;
  for (std::uint32_t blocks = 1; blocks <= 10'000; ++blocks) times.add({blocks, 1, 1}, blocks == 5 ? 99 : 1);
  EXPECT_EQ(times.by_size.size(), 64);
  EXPECT_EQ(times.by_size.rbegin()->first, 10'000);
  EXPECT_EQ(times.max_ms, 99);
  EXPECT_THAT(times.grid, ElementsAre(5, 1, 1));
}

TEST(Quantities, AreReadStrictly) {
  EXPECT_EQ(parse_duration_ms("1.5s"), 1500);
  EXPECT_EQ(parse_duration_ms("250 ms"), 250);
  EXPECT_EQ(parse_duration_ms("2min"), 120'000);
  EXPECT_EQ(parse_margin("12.5%"), 0.125);
  for (const char* text : {"", "2", "s", "0s", "-1s", "nans", "infs", "1e9s", "2 sec", "2s ", "1,5s"}) {
    EXPECT_THROW(parse_duration_ms(text), std::invalid_argument) << text;
  }
  for (const char* text : {"%", "0.2", "-1%", "100%"})
    EXPECT_THROW(parse_margin(text), std::invalid_argument) << text;
}

TEST(Quantities, AreWrittenWithoutExponents) {
  EXPECT_EQ(format_duration(999.7), "1 s");
  EXPECT_EQ(format_duration(0.99999), "1 ms");
  EXPECT_EQ(format_duration(0.0032), "3.2 us");
  EXPECT_EQ(format_duration(3'600'000), "3600 s");
}

}  // namespace
}  // namespace watchdog::check
