// An edited file's earlier facts tell which other files to load. That must not show in any result.
#include <gmock/gmock.h>

#include <format>
#include <random>

#include "launches/outline.hpp"
#include "launches/sources.hpp"
#include "support.hpp"

namespace watchdog::lint::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Rehearsing : public testing::Test, protected Project {
 protected:
  /// Lints a.cu with a new text, and expects what it gives when no earlier result is known.
  Output edited(const std::string& source) const {
    write("a.cu", source);
    std::filesystem::remove_all(path("fresh/results"));
    Output output = lint_json({"--cache-dir", "cache", "-j2", "a.cu"});
    EXPECT_EQ(output.out, lint_json({"--cache-dir", "fresh", "a.cu"}).out) << source;
    return output;
  }
};

TEST_F(Rehearsing, GivesThePlacesOfTheNewText) {
  write("main.cpp", "void start();\nint main() { start(); }\n");
  write_database({{"nvcc", "a.cu"}, {"nvcc", "main.cpp"}});
  const std::string source = kernel + "void start() { k<<<1, 1>>>(); }\n";
  EXPECT_THAT(edited(source).findings(), ElementsAre("a.cu:2 unchecked-launch"));
  EXPECT_THAT(edited("\n\n" + source).findings(), ElementsAre("a.cu:4 unchecked-launch"));
}

TEST_F(Rehearsing, LeavesOutAFileThatOnlyTheOldTextNeeded) {
  write("main.cpp", "#include <absent.h>\nvoid start();\nint main() { start(); }\n");
  write_database({{"nvcc", "a.cu"}, {"nvcc", "main.cpp"}});
  EXPECT_THAT(edited(kernel + "void start() { k<<<1, 1>>>(); }\n").files(),
              ElementsAre("a.cu ok", "main.cpp partial"));
  const Output checked =
      edited(kernel + "void start() { k<<<1, 1>>>(); if (cudaGetLastError()) throw 1; }\n");
  EXPECT_THAT(checked.files(), ElementsAre("a.cu ok"));
}

// The old text gets to 'outer' only after b.cpp is loaded, and the new one needs b.cpp for that word.
TEST_F(Rehearsing, SearchesAFileThatItLoadedForLaterWords) {
  write("b.cpp", runtime_header +
                     "void outer();\nvoid inner();\n"
                     "void first() { inner(); }\n"
                     "int main() { outer(); return cudaGetLastError(); }\n");
  write("c.cpp", "void unrelated() {}\n");
  write_database({{"nvcc", "a.cu"}, {"nvcc", "b.cpp"}, {"nvcc", "c.cpp"}});
  const std::string start = kernel + "void first();\n";
  EXPECT_THAT(edited(start + "void inner() { k<<<1, 1>>>(); }\nvoid outer() { first(); }\n").findings(),
              IsEmpty());
  EXPECT_THAT(edited(start + "void outer() { k<<<1, 1>>>(); }\n").findings(), IsEmpty());
}

TEST_F(Rehearsing, LeavesOutAFileThatAnotherNoLongerLeadsTo) {
  write("b.cpp", "void start();\nvoid relay() { start(); }\n");
  write("c.cpp", "#include <absent.h>\nvoid relay();\nint main() { relay(); }\n");
  write_database({{"nvcc", "a.cu"}, {"nvcc", "b.cpp"}, {"nvcc", "c.cpp"}});
  const std::string source = kernel + "void start() { k<<<1, 1>>>(); }\n";
  EXPECT_THAT(edited(source).files(), ElementsAre("a.cu ok", "c.cpp partial"));
  write("b.cpp",
        runtime_header + "void start();\nvoid relay() { start(); if (cudaGetLastError()) throw 1; }\n");
  lint({"--cache-dir", "cache", "b.cpp"});
  EXPECT_THAT(edited("\n" + source).files(), ElementsAre("a.cu ok"));
}

TEST_F(Rehearsing, AgreesWithAFreshRunOnAnyGraphOfCalls) {
  constexpr unsigned functions = 12;
  constexpr unsigned files = 6;
  std::mt19937 random(9);  // NOLINT(bugprone-random-generator-seed)
  std::string declarations = runtime_header;
  for (unsigned each = 0; each < functions; ++each) declarations += std::format("void f{}(int n);\n", each);
  const auto text_of_file = [&](unsigned file) {
    std::string text = declarations + (file == 0 ? kernel : "");
    for (unsigned each = file; each < functions; each += files) {
      text += std::format("void f{}(int n) {{ {}", each, file == 0 ? "k<<<1, 1>>>(); " : "");
      for (unsigned calls = random() % 3; calls > 0; --calls)
        text += std::format("{}f{}(n); ", random() % 2 == 0 ? "if (n > 3) " : "", random() % functions);
      text += random() % 3 == 0 ? "if (cudaGetLastError()) throw 1; }\n" : "}\n";
    }
    return text;
  };
  std::vector<Strings> commands{{"nvcc", "a.cu"}};
  for (unsigned file = 1; file < files; ++file) {
    commands.push_back({"nvcc", std::format("{}.cpp", file)});
    write(commands.back().back(), text_of_file(file));
  }
  write_database(commands);
  for (int round = 0; round < 6; ++round) {
    const std::string source = text_of_file(0);
    EXPECT_LT(edited(source).exit_code, 2);
    edited("// moved\n" + source);
  }
}

/// One function of a.cu that launches at the first of these places, and reads the status at the second.
LaunchFacts facts_with(Position launch, Position read, Action second = Action::read) {
  FunctionFacts function{.steps = {{.action = Action::launch, .at = launch}, {.action = second, .at = read}}};
  return {.files = {"a.cu", "a.cuh"},
          .functions = {function},
          .sites = {{.fix = {.opening = {.before = {launch.line * 80}}}}},
          .fix = {.files = {{.fingerprint = launch.line}}}};
}

TEST(Outline, OutlastsAShiftInTheEditedFileAndNothingElse) {
  const auto is_like_first = [](const LaunchFacts& facts) {
    return have_same_outline(facts_with({0, 3, 1}, {0, 4, 1}), facts, "a.cu");
  };
  EXPECT_TRUE(is_like_first(facts_with({0, 30, 5}, {0, 30, 40})));
  EXPECT_FALSE(is_like_first(facts_with({0, 4, 1}, {0, 3, 1})));
  EXPECT_FALSE(is_like_first(facts_with({0, 3, 1}, {0, 3, 1})));
  EXPECT_FALSE(is_like_first(facts_with({0, 3, 1}, {0, 4, 1}, Action::peek)));
  EXPECT_FALSE(have_same_outline(facts_with({0, 3, 1}, {1, 4, 1}), facts_with({0, 3, 1}, {1, 5, 1}), "a.cu"));
}

}  // namespace
}  // namespace watchdog::lint::test
