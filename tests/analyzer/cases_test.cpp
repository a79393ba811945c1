// Lints each file in cases/, and compares the result with the marks at the ends of its lines:
//   // expect: RULE ["text of the message or a note"]   reported
//   // strict: RULE                                     reported only under --strict
//   // clean ["text of the reason"]                     listed as a site, and not reported
//   // proved                                           clean, under --strict too
// Any other finding fails the test. A line "// flags: ..." gives nvcc flags.
#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include <map>
#include <regex>

#include "support.hpp"

namespace watchdog::lint::test {
namespace {

using testing::HasSubstr;
namespace fs = std::filesystem;

const fs::path cases_dir = SOURCE_DIR "/tests/analyzer/cases";

Strings case_names() {
  Strings names;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(cases_dir)) {
    if (entry.path().extension() == ".cu") names.push_back(entry.path().lexically_relative(cases_dir));
  }
  std::ranges::sort(names);
  return names;
}

/// The JSON of a list's entries, by line.
std::map<int64_t, std::string> by_line(const Output& output, llvm::StringRef key) {
  std::map<int64_t, std::string> lines;
  for (llvm::json::Object& entry : output.list(key)) {
    const int64_t line = *entry.getInteger("line");
    llvm::raw_string_ostream(lines[line]) << llvm::json::Value(std::move(entry));
  }
  return lines;
}

class Case : public testing::TestWithParam<std::string> {};

TEST_P(Case, MatchesItsMarks) {
  const std::string file = cases_dir / GetParam();
  const std::string source = read_file(file);
  Strings arguments{file, "--", "-std=c++17", "-arch=sm_86", "-rdc=true", "--extended-lambda"};
  const llvm::StringRef flags = llvm::StringRef(source).split("// flags: ").second.split('\n').first;
  for (const llvm::StringRef flag : llvm::split(flags, ' ')) arguments.push_back(flag.str());

  const Project project;
  const Output output = project.lint_json(arguments);
  ASSERT_LT(output.exit_code, 2) << output.err;
  auto findings = by_line(output, "findings");
  auto sites = by_line(output, "sites");
  arguments.insert(arguments.begin(), "--format=json");
  EXPECT_EQ(project.lint(arguments).findings(), output.findings()) << "without --explain";
  arguments.front() = "--strict";
  auto strict = by_line(project.lint_json(arguments), "findings");

  const std::regex mark(R"re(// (?:(expect|strict): ([a-z-]+)|(clean|proved))(?: "(.*)")?\s*$)re");
  int64_t number = 0;
  int marks = 0;
  for (const llvm::StringRef line : llvm::split(source, '\n')) {
    SCOPED_TRACE(GetParam() + ":" + std::to_string(++number) + ": " + line.str());
    std::cmatch match;
    marks += std::regex_search(line.begin(), line.end(), match, mark) ? 1 : 0;
    if (match[1] != "expect") {
      EXPECT_EQ(findings[number], "");
    }
    if (match[1].matched) {
      const std::string& finding = (match[1] == "strict" ? strict : findings)[number];
      EXPECT_THAT(finding, HasSubstr("\"rule\":\"watchdog-" + match.str(2) + '"'));
      EXPECT_THAT(finding, HasSubstr(match.str(4)));
    } else if (match[3].matched) {
      EXPECT_NE(sites[number], "");
      EXPECT_THAT(sites[number], HasSubstr(match.str(4)));
      if (match[3] == "proved") {
        EXPECT_EQ(strict[number], "");
      }
    }
  }
  EXPECT_GT(marks, 0);
}

INSTANTIATE_TEST_SUITE_P(Cases, Case, testing::ValuesIn(case_names()), [](const auto& each) {
  return std::regex_replace(each.param.substr(0, each.param.size() - 3), std::regex("\\W"), "_");
});

}  // namespace
}  // namespace watchdog::lint::test
