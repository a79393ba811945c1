#include <boost/property_tree/ptree.hpp>
#include <boost/property_tree/xml_parser.hpp>
#include <sstream>

#include "report/formats.hpp"
#include "run/verdict.hpp"
#include "support/shell.hpp"

namespace watchdog::check {
namespace {

using testing::HasSubstr;
using testing::Not;

Run run_of(const std::string& name, const std::string& kernel, std::uint32_t blocks, double ms) {
  Measurements measurements;
  measurements.kernels[kernel].add({blocks, 1, 1}, ms);
  Run run = judge(measurements, {.budget = {{2000, "option", "given by --limit"}}}, false);
  run.name = name;
  return run;
}

class Report : public ShellTest {
 protected:
  void SetUp() override {
    std::filesystem::create_directory(path("runs"));
    for (const std::uint32_t blocks : {100, 200, 400})
      save(std::to_string(blocks), run_of("ok", "grow", blocks, blocks));
  }
  void save(const std::string& name, const check::Run& run) const {
    write_file(path("runs/" + name + ".json"), json_report({run}));
  }
};

TEST_F(Report, MergesRunsWorstFirstAndForecastsAcrossThem) {
  save("slow", run_of("slow test", "slow", 1, 1700));
  const Outcome outcome = shell("watchdog-check report runs");
  EXPECT_EQ(outcome.code, 124);
  EXPECT_THAT(outcome.out, testing::StartsWith(R"(watchdog-check: over budget: 4 launches of 2 kernels
  error: slow test: slow with grid 1 took 1.7 s, over the budget of 1.6 s for this limit
  limit 2 s (given by --limit); budget 1.6 s after a 20% margin
    longest  headroom   launches        grid  kernel
      1.7 s       -7%          1           1  slow
     400 ms       75%          3         400  grow
  forecast: grow reaches the budget of 1.6 s at about 1600 blocks
)"));
}

TEST_F(Report, ReadsItsOwnSummaryWithoutCountingItTwice) {
  const std::string summarize = "watchdog-check report runs --format json --output runs/all.json";
  ASSERT_EQ(shell(summarize + " && " + summarize).code, 0);
  EXPECT_EQ(report("runs/all.json")["kernels"][0]["launches"], 3);
  EXPECT_EQ(shell("watchdog-check report runs/all.json --format json").out, read_file(path("runs/all.json")));
}

TEST_F(Report, AcceptsBomAndCrlf) {
  const Outcome clean = shell("watchdog-check report runs");
  EXPECT_EQ(shell(R"(sed -i '1s/^/\xEF\xBB\xBF/; s/$/\r/' runs/*.json && watchdog-check report runs)").out,
            clean.out);
}

TEST_F(Report, RefusesABadFileAndKeepsTheOutput) {
  write_file(path("kept"), "kept");
  const std::pair<std::string, const char*> cases[] = {{"", "bad.json is not a usable"},
                                                       {"[]", "bad.json is not a usable"},
                                                       {R"({"format_version": 1})", "'name' not found"},
                                                       {R"({"format_version": 2})", "newer WatchdogGuard"},
                                                       {R"({"format_version": 1, "runs": []})", "no runs"},
                                                       {std::string(1'000'000, '['), "nested more than 32"}};
  for (const auto& [content, message] : cases) {
    write_file(path("runs/bad.json"), content);
    EXPECT_THAT(shell("watchdog-check report runs --output kept"), ExitsWith(2, message));
  }
  EXPECT_THAT(shell("mkdir empty && watchdog-check report empty"), ExitsWith(2, "holds no .json report"));
  EXPECT_EQ(read_file(path("kept")), "kept");
}

TEST(Formats, KeepUsersTextAsText) {
  const std::string name = "<script>alert(\"\xC3\xA9\")</script> & ]]> {}";
  const std::vector runs = {run_of(name, name, 1, 1700), run_of("\x01\xFF", "k", 1, 1)};

  std::istringstream junit(junit_report(runs));
  boost::property_tree::ptree xml;
  boost::property_tree::read_xml(junit, xml);
  EXPECT_EQ(xml.get<std::string>("testsuites.testsuite.testcase.<xmlattr>.name"), name);
  EXPECT_EQ(xml.get<int>("testsuites.testsuite.<xmlattr>.failures"), 1);
  EXPECT_EQ(junit.str().find_first_of("\x01\xFF"), std::string::npos);

  EXPECT_EQ(nlohmann::json::parse(json_report(runs))["kernels"][0]["name"], name);
  EXPECT_THAT(html_report(runs), testing::AllOf(HasSubstr("&#60;script&#62;"), Not(HasSubstr("<script")),
                                                Not(HasSubstr("http"))));
  EXPECT_THAT(ctest_measurements(runs[0]), testing::AllOf(HasSubstr(">1700"), Not(HasSubstr("<script"))));
}

}  // namespace
}  // namespace watchdog::check
