#include "launches/mentions.hpp"

#include <gtest/gtest.h>

namespace watchdog::lint::test {
namespace {

Answers answers_in(const char* text) {
  return Mentions({.definitions = {"run"}, .uses = {"run"}}).find_in(text);
}

TEST(Mentions, PrototypesAndCommentsAnswerNothing) {
  for (const char* text :
       {"void run(int n);", "extern \"C\" float* run();", "std::vector<int> run(int) noexcept;", "// run(1);",
        "const char* s = \"run()\";", "void rerun() { run_all(); }"}) {
    EXPECT_FALSE(answers_in(text).has_use) << text;
    EXPECT_FALSE(answers_in(text).has_definition) << text;
  }
}

TEST(Mentions, CallsAndAddressesAreUses) {
  for (const char* text :
       {"void f() { run(1); }", "int f() { return run(1); }", "void f() { if (a) g(); else run(); }",
        "void f() { x = a * run(1); }", "void f() { gpu::run(1); }", "void f() { run<int>(1); }",
        "auto* p = &run;", "#define GO(n) void go() { \\\n run(n); }"}) {
    EXPECT_TRUE(answers_in(text).has_use) << text;
    EXPECT_FALSE(answers_in(text).has_definition) << text;
  }
}

TEST(Mentions, BodiesAreDefinitions) {
  for (const char* text :
       {"void run(int n) {}", "void Job::run() const {}", "auto run() -> int { return 0; }",
        "template <> void run<int>(int) {}", "void run(n) int n; {}", "\xEF\xBB\xBFrun() {}"})
    EXPECT_TRUE(answers_in(text).has_definition) << text;
}

}  // namespace
}  // namespace watchdog::lint::test
