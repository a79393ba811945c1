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
    EXPECT_FALSE(answers_in(text).used.contains("run")) << text;
    EXPECT_FALSE(answers_in(text).defined.contains("run")) << text;
  }
}

TEST(Mentions, CallsAndAddressesAreUses) {
  for (const char* text :
       {"void f() { run(1); }", "int f() { return run(1); }", "void f() { if (a) g(); else run(); }",
        "void f() { x = a * run(1); }", "void f() { gpu::run(1); }", "void f() { run<int>(1); }",
        "auto* p = &run;", "#define GO(n) void go() { \\\n run(n); }"}) {
    EXPECT_TRUE(answers_in(text).used.contains("run")) << text;
    EXPECT_FALSE(answers_in(text).defined.contains("run")) << text;
  }
}

TEST(Mentions, BodiesAreDefinitions) {
  for (const char* text :
       {"void run(int n) {}", "void Job::run() const {}", "auto run() -> int { return 0; }",
        "template <> void run<int>(int) {}", "void run(n) int n; {}", "\xEF\xBB\xBFrun() {}"})
    EXPECT_TRUE(answers_in(text).defined.contains("run")) << text;
}

TEST(Mentions, MainCountsOnlyIfEveryBuildHasIt) {
  for (const char* text :
       {"int main() {}", "#if A\nvoid f() {}\n#endif\nint\nmain(int, char**) try {} catch (...) {}"})
    EXPECT_TRUE(surely_defines_main(text)) << text;
  for (const char* text :
       {"int main();", "#ifndef TESTING\nint main() {}\n#endif", "namespace n { int main() {} }",
        "struct S { int main() {} };", "#define GO int main() {}", "// int main() {}",
        "void f() {\n#if A\n}\n#else\n}\n#endif\nstruct S { int main() {} };"})
    EXPECT_FALSE(surely_defines_main(text)) << text;
}

}  // namespace
}  // namespace watchdog::lint::test
