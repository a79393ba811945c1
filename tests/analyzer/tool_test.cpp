// The command line: what gets linted, what is printed, and the exit code.
#include <gmock/gmock.h>

#include <regex>

#include "model/rule.hpp"
#include "support.hpp"

namespace watchdog::lint::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string spin = "__global__ void k(volatile int* f) { while (*f == 0) {} }\n";
const std::string quiet = "__global__ void k(int* v) { *v = 0; }\n";

class Tool : public testing::Test, protected Project {
 protected:
  void expect_refusal(const Strings& arguments, const std::string& cause) const {
    const Output output = lint(arguments);
    EXPECT_EQ(output.exit_code, 2) << cause;
    EXPECT_THAT(output.err, HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(output.err, '\n'), 1) << output.err;
  }
};

TEST_F(Tool, ExitCodeFollowsTheFindings) {
  write("spin.cu", spin);
  write("quiet.cu", quiet);
  EXPECT_EQ(lint({"quiet.cu"}).exit_code, 0);
  const Output output = lint({"spin.cu"});
  EXPECT_EQ(output.exit_code, 1);
  EXPECT_THAT(output.out, testing::StartsWith("spin.cu:1:38: warning: "));
  EXPECT_THAT(output.out, HasSubstr("[watchdog-unbounded-loop]\n    1 | __global__"));
  EXPECT_EQ(lint({"--fail-on", "error", "spin.cu"}).exit_code, 0);
  EXPECT_EQ(lint({"--checks=-*-loop", "spin.cu"}).exit_code, 0);
  EXPECT_EQ(lint({"--output", "report.txt", "spin.cu"}).out, "");
  EXPECT_EQ(read("report.txt"), output.out);
}

TEST_F(Tool, BadInputGetsOneMessageThatNamesTheCause) {
  write("a.cu", quiet);
  write("cut/compile_commands.json", R"([{"directory": ".", "file": "a.cu", "command": "nvcc a.cu"})");
  write("deep/compile_commands.json", std::string(100000, '['));
  write("empty/notes.txt", "");
  expect_refusal({"missing.cu"}, "missing.cu");
  expect_refusal({"--frobnicate", "a.cu"}, "--frobnicate");
  expect_refusal({"--format", "xml", "a.cu"}, "xml");
  expect_refusal({"--checks", "watchdog-typo", "a.cu"}, "watchdog-typo");
  expect_refusal({"--explain=typo"}, "typo");
  expect_refusal({"-p", "cut"}, "not a compilation database");
  expect_refusal({"-p", "deep"}, "nested");
  expect_refusal({"-p", "empty"}, "compile_commands.json");
  expect_refusal({"--cuda-path", "empty", "a.cu"}, "no CUDA toolkit");
  expect_refusal({"--output", "no/such/folder", "a.cu"}, "no/such/folder");
  expect_refusal({"empty"}, "nothing to lint");
  expect_refusal({"empty/notes.txt"}, "notes.txt");
  write(".watchdog-guard.yaml", "exlude: [old]\n");
  expect_refusal({"a.cu"}, "did you mean 'exclude'");
}

TEST_F(Tool, AnUnreadFileIsNeverClean) {
  write("header.cu", "// one\n#include \"generated.h\"\n" + spin);
  write("syntax.cu", "__global__ void k(int n) { for (int i = 0; i < n; i += oops) {} }\n");
  const Output output = lint_json({"--fail-on", "never", "."});
  EXPECT_EQ(output.exit_code, 2);
  EXPECT_THAT(output.files(), ElementsAre("header.cu partial", "syntax.cu partial"));
  EXPECT_THAT(output.findings(), ElementsAre("header.cu:3 unbounded-loop"));
  EXPECT_THAT(output.err, HasSubstr("header.cu:2:1: note: 'generated.h' file not found"));
  EXPECT_THAT(output.err, HasSubstr("'oops'"));
}

TEST_F(Tool, AnErrorInALibraryMattersOnlyIfItCostsALoop) {
  write("lib/lib.h", "inline constexpr int x = nvcc_builtin(); struct Range { nvcc_type items; };");
  write("harmless.cu", "#include <lib.h>\n" + spin);
  write("costly.cu", "#include <lib.h>\n__global__ void k(Range r) { for (int i : r.items) {} }");
  EXPECT_THAT(lint_json({"harmless.cu", "costly.cu", "--", "-isystem", "lib"}).files(),
              ElementsAre("costly.cu partial", "harmless.cu ok"));
}

TEST_F(Tool, AnExtensionThatCostsASiteIsNeverClean) {
  const std::string kernel = "__global__ void k(int) {}\n";
  write("loop.cu", "__global__ void k(int* p) { while (p > 0) ++p; }\n");
  write("host.cu",
        kernel + "#ifndef __CUDA_ARCH__\nvoid f(int n) { int a[n] = {0}; k<<<1, 1>>>(a[0]); }\n#endif\n");
  write("call.cu",
        kernel + "void f(int n) { void* a[n] = {0}; cudaLaunchKernel((void*)k, 1, 1, a, 0, 0); }\n");
  write("argument.cu", kernel + "void f(void** a) { cudaLaunchKernel((void*)k, (int)a, 1, a, 0, 0); }\n");
  write("instance.cu",
        "template <int step, class T> __global__ void k(T p, int n) {\n"
        "  p = p + 1; for (int i = 0; i < n; i += step) {} }\n"
        "template __global__ void k<0>(void*, int);\n");
  for (const char* file : {"loop.cu", "host.cu", "call.cu", "argument.cu", "instance.cu"})
    EXPECT_NE(lint_json({file, "--"}).exit_code, 0) << file;
}

TEST_F(Tool, FixesAFileThatClangReadsOnlyOnceItIsMended) {
  const std::string start =
      "struct A { template <int n> int get(int); };\n__global__ void k(int) {}\n"
      "template <class T> void f(T a) {\n  k<<<{1, 2}, 1>>>(a.get<2>(1));\n";
  write("a.cu", start + "}\nint main() { f(A{}); }\n");
  EXPECT_EQ(lint_json({"--fix", "a.cu"}).exit_code, 0);
  EXPECT_THAT(read("a.cu"), HasSubstr(start + "  WATCHDOG_"));
}

TEST_F(Tool, OneCommandOfAFileDoesNotSpeakForAnother) {
  write("part.cu", "__device__ void part(Flag* f) {}\n");
  write("a.cu", "using Flag = int;\n#include \"part.cu\"\n#ifdef OLD\nerror\n#endif\n");
  write_database({{"nvcc", "a.cu"}, {"nvcc", "-DOLD", "a.cu"}, {"nvcc", "part.cu"}});
  EXPECT_THAT(lint_json({}).files(), ElementsAre("a.cu partial", "part.cu ok"));
}

TEST_F(Tool, ACrashCostsOneFile) {
  write("crash.cu", "#pragma clang __debug parser_crash\nint x;\n");
  write("deep.cu", "int x = " + std::string(2'000'000, '!') + "1;");
  write("spin.cu", spin);
  const Output output = lint_json({"."});
  EXPECT_THAT(output.files(), ElementsAre("crash.cu failed", "deep.cu failed", "spin.cu ok"));
  EXPECT_THAT(output.findings(), ElementsAre("spin.cu:1 unbounded-loop"));
}

TEST_F(Tool, FilesAsPeopleSaveThemGiveTheSameFindings) {
  const std::string source = spin + "// caf\xE9\nvoid run() {\n  k << <1, 1 >> > (0);\n}\n";
  write("plain.cu", source);
  write("my k\xC3\xA9rnels/plain.cu", "\xEF\xBB\xBF" + std::regex_replace(source, std::regex("\n"), "\r\n"));
  const std::string saved = lint({"my k\xC3\xA9rnels"}).out;
  EXPECT_THAT(saved, HasSubstr("plain.cu:4:3: error"));
  EXPECT_EQ(std::regex_replace(saved, std::regex("my k\xC3\xA9rnels/"), ""), lint({"plain.cu"}).out);
}

TEST_F(Tool, HeadersAreReadThroughAnIncluderAndReportedOnce) {
  write("wait.cuh", "inline __device__ void wait(Flag* f) { while (*f == 0) {} }\n");
  write("part.cu", "__device__ void part(Flag* f) { while (*f == 1) {} }\n");
  write("build/_deps/dep.cuh", spin);
  const std::string start =
      "using Flag = volatile int;\n#include \"wait.cuh\"\n#include \"build/_deps/dep.cuh\"\n";
  write("a.cu", start + "#include \"part.cu\"\n");
  write("b.cu", start);
  const Output all = lint_json({"."});
  EXPECT_EQ(all.exit_code, 1) << all.err;
  EXPECT_THAT(all.findings(), ElementsAre("part.cu:1 unbounded-loop", "wait.cuh:1 unbounded-loop"));
  EXPECT_THAT(lint_json({"wait.cuh"}).findings(), ElementsAre("wait.cuh:1 unbounded-loop"));
  EXPECT_THAT(lint_json({"part.cu"}).files(), ElementsAre("part.cu ok"));
  write_database({{"nvcc", "a.cu"}, {"nvcc", "part.cu"}});
  EXPECT_THAT(lint_json({}).files(), ElementsAre("a.cu ok", "part.cu ok"));
  const Output listed = lint_json({"part.cu"});
  EXPECT_THAT(listed.files(), ElementsAre("part.cu ok"));
  EXPECT_THAT(listed.findings(), ElementsAre("part.cu:1 unbounded-loop"));
}

TEST_F(Tool, CommentsAndSettingsSuppress) {
  const std::string loop = "while (*f == 0) {}";
  write("a.cu", "__global__ void k(volatile int* f) {\n" + loop + " // NOLINT\n" +
                    "// NOLINTNEXTLINE(other, watchdog-*): why\n" + loop + "\n" + loop +
                    " // NOLINT(other)\n" + "// NOLINTBEGIN(watchdog-unbounded-loop)\n" + loop +
                    "\n// NOLINTEND(watchdog-unbounded-loop)\n" + "// NOLINTBEGIN\n" + loop + "\n}\n");
  write("old/b.cu", spin);
  write(".watchdog-guard.yaml", "exclude: [old]\n");
  EXPECT_THAT(lint_json({"."}).findings(), ElementsAre("a.cu:5 unbounded-loop", "a.cu:10 unbounded-loop"));
}

TEST_F(Tool, ABaselineSurvivesMovedLinesAndCatchesOneMoreFinding) {
  const std::string start = "__global__ void k(volatile int* f) {\n";
  write("a.cu", start + "while (*f == 0) {}\n}\n");
  EXPECT_EQ(lint({"--write-baseline", "accepted.json", "a.cu"}).exit_code, 0);
  write("a.cu", "\n" + start + "  while(*f == 0) {}\n}\n");
  EXPECT_EQ(lint({"--baseline", "accepted.json", "a.cu"}).exit_code, 0);
  write("a.cu", start + "while (*f == 0) {}\nwhile (*f == 0) {}\n}\n");
  EXPECT_THAT(lint_json({"--baseline", "accepted.json", "a.cu"}).findings(),
              ElementsAre("a.cu:3 unbounded-loop"));
  write("accepted.json", R"({"format_version": 2})");
  expect_refusal({"--baseline", "accepted.json", "a.cu"}, "a later watchdog-lint");
}

TEST_F(Tool, SettingsGiveFlagsADatabaseAndABaseline) {
  write("src/a.cu", "#include <on.h>\n#if ON\n" + spin + "#endif\n");
  write("include/on.h", "#ifndef ON\n#define ON 1\n#endif\n");
  write(".watchdog-guard.yaml", "flags: [-Iinclude]\ndatabase: out/debug\nbaseline: accepted.json\n");
  EXPECT_EQ(lint({"--write-baseline", "accepted.json", "src/a.cu"}).exit_code, 0);
  EXPECT_THAT(read("accepted.json"), HasSubstr("watchdog-unbounded-loop"));
  EXPECT_EQ(run({"env", "-C", "src", WATCHDOG_LINT, "a.cu"}).exit_code, 0);

  write(".watchdog-guard.yaml", "flags: [-Iinclude]\ndatabase: out/debug\n");
  EXPECT_EQ(lint({"src/a.cu"}).exit_code, 1);
  write_database({{"nvcc", "-Iinclude", "-DON=0", "src/a.cu"}});
  std::filesystem::create_directory(path("out"));
  std::filesystem::rename(path("build"), path("out/debug"));
  EXPECT_EQ(lint({"src/a.cu"}).exit_code, 0);
}

TEST_F(Tool, ReadsTheLibraryOfTheCommandsCompiler) {
  write("a.cpp",
        "#include <print>\nint cudaDeviceSynchronize();\nint main() { std::println(\"{}\", "
        "cudaDeviceSynchronize()); }\n");
  write_database({{"g++", "-std=c++23", "a.cpp"}});
  EXPECT_THAT(lint_json({}).files(), ElementsAre("a.cpp ok"));
}

TEST_F(Tool, RunsNoProgramThatADatabaseBringsAlong) {
  write("bin/g++", "#!/bin/sh\ntouch " + path("ran") + "\n");
  std::filesystem::permissions(path("bin/g++"), std::filesystem::perms::owner_all);
  write("a.cu", quiet);
  write("b.cpp", "");
  write_database({{"nvcc", "-ccbin", path("bin/g++"), "a.cu"}, {"bin/g++", "b.cpp"}});
  EXPECT_EQ(lint({}).exit_code, 0);
  EXPECT_FALSE(std::filesystem::exists(path("ran")));
}

TEST_F(Tool, ReadsClangsOwnDialect) {
  write("a.cu",
        "__host__ void f() {}\n__device__ void f() {}\n__global__ void k(int n) {\n"
        "  for (int i = 0; i < n; i += blockDim.x) f();\n  for (int i = 0; i < n; i += threadIdx.x) f();\n}\n"
        "void run() { k<<<1, 1>>>(1); }\n");
  write_database({{"clang++", "-x", "cuda", "--cuda-gpu-arch=sm_80", "-c", "a.cu"}});
  const Output output = lint_json({});
  EXPECT_THAT(output.files(), ElementsAre("a.cu ok")) << output.err;
  EXPECT_THAT(output.findings(), ElementsAre("a.cu:5 infinite-loop", "a.cu:7 unchecked-launch"));
}

TEST_F(Tool, ReadsTheDatabasesThatCMakeWrites) {
  write("CMakeLists.txt",
        "cmake_minimum_required(VERSION 4.4)\nset(CMAKE_CUDA_ARCHITECTURES 80)\nproject(p CUDA)\n"
        "add_library(p src/a.cu)\ntarget_include_directories(p PRIVATE \"my include\")\n"
        "target_compile_definitions(p PRIVATE \"NAME=\\\"a b\\\"\")\n");
  write("my include/wait.cuh",
        "#if __CUDA_ARCH__ == 800\nstatic_assert(sizeof NAME == 4);\n" + spin + "#endif\n");
  write("src/a.cu", "#include <wait.cuh>\n");
  for (const std::string generator : {"Ninja", "Unix Makefiles"}) {
    const Output configured =
        run({"cmake", "-G", generator, "-B", generator, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"});
    ASSERT_EQ(configured.exit_code, 0) << configured.err;
    const Output output = lint_json({"-p", generator});
    EXPECT_THAT(output.files(), ElementsAre("a.cu ok")) << output.err;
    EXPECT_THAT(output.findings(), ElementsAre("wait.cuh:3 unbounded-loop"));
  }
}

TEST_F(Tool, TheExamplesOnEachRulesPageAreRight) {
  for (const RuleInfo& rule : all_rules) {
    const std::string page = lint({"--explain=" + std::string(rule.name)}).out;
    const auto lint_block = [&](llvm::StringRef heading) {
      write("a.cu",
            llvm::StringRef(page).split(heading).second.split("```cuda\n").second.split("```").first.str());
      return lint_json({"a.cu"});
    };
    EXPECT_THAT(lint_block("## Example").findings(),
                Contains(testing::EndsWith(std::string(rule.name.substr(9)))))
        << rule.name;
    const Output corrected = lint_block("## Corrected");
    EXPECT_EQ(corrected.exit_code, 0) << rule.name << corrected.out;
    EXPECT_FALSE(corrected.list("sites").empty()) << rule.name;
  }
}

}  // namespace
}  // namespace watchdog::lint::test
