// Launches whose checks are in other files.
#include <gmock/gmock.h>

#include "launches/sources.hpp"
#include "support.hpp"

namespace watchdog::lint::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string launcher = kernel + "void start() { k<<<1, 1>>>(); }\n";
const std::string host_prelude = runtime_header + check_macro;
const std::string checking_caller =
    host_prelude + "void start();\nint main() { start(); CHECK(cudaGetLastError()); }\n";
const std::string careless_caller = "void start();\nint main() { start(); }\n";

class Database : public testing::Test, public Project {
 protected:
  void add(const std::string& name, const std::string& text, const std::string& target = "") {
    write(name, text);
    // nvcc hands C and C++ files to the host compiler, with the toolkit's headers on the path.
    Strings command{"nvcc"};
    if (!target.empty())
      command.insert(command.end(), {"-o", "CMakeFiles/" + target + ".dir/" + name + ".o"});
    command.insert(command.end(), {"-c", name});
    commands_.push_back(command);
    write_database(commands_);
  }

  /// The findings of the whole project. Those in `file` must be what linting it alone gives.
  Strings findings(const std::string& file) const {
    const Output all = lint_json({"-p", "build"});
    EXPECT_LT(all.exit_code, 2) << all.err;
    std::vector<llvm::json::Object> in_file = all.list("findings");
    std::erase_if(in_file,
                  [&](const llvm::json::Object& finding) { return text_of(finding, "file") != path(file); });
    EXPECT_TRUE(lint_json({"-p", "build", file}).list("findings") == in_file);
    return all.findings();
  }

 private:
  std::vector<Strings> commands_;
};

TEST_F(Database, ACallerInAnotherFileChecks) {
  add("start.cu", launcher);
  add("main.cpp", checking_caller);
  EXPECT_THAT(findings("start.cu"), IsEmpty());
  EXPECT_THAT(lint_json({"-p", "build", "start.cu"}).out, HasSubstr("checked in 'main' at main.cpp:4"));
}

TEST_F(Database, OneCarelessCallerIsEnough) {
  add("start.cu", launcher);
  add("main.cpp", checking_caller);
  add("other.cpp", "void start();\nvoid other() { start(); }\n");
  EXPECT_THAT(findings("start.cu"), ElementsAre("start.cu:2 unchecked-launch"));
  EXPECT_THAT(lint({"-p", "build", "start.cu"}).out,
              HasSubstr("other.cpp:2:16: note: the path returns to 'other'"));
}

TEST_F(Database, TheWayLeadsThroughCAndFilesWithoutCuda) {
  add("start.cu", kernel + "extern \"C\" void start() { k<<<1, 1>>>(); }\n");
  add("middle.cpp", "extern \"C\" void start();\nextern \"C\" void step() { start(); }\n");
  add("main.c", "void step(void);\nvoid verify(void);\nint main(void) { step(); verify(); }\n");
  add("verify.c", host_prelude + "void verify(void) { CHECK(cudaGetLastError()); }\n");
  EXPECT_THAT(findings("start.cu"), IsEmpty());
}

TEST_F(Database, HelpersInOtherFilesAreJudgedByTheirBodies) {
  add("start.cu", kernel + check_macro +
                      "void check(cudaError_t); void tidy();\n"
                      "void ignored() { k<<<1, 1>>>(); check(cudaGetLastError()); }\n"
                      "void wiped() { k<<<1, 1>>>(); tidy(); CHECK(cudaGetLastError()); }\n");
  add("helpers.cpp", runtime_header + "void check(cudaError_t) {}\nvoid tidy() { cudaGetLastError(); }\n");
  EXPECT_THAT(findings("start.cu"),
              ElementsAre("start.cu:4 unchecked-launch", "start.cu:5 unchecked-launch"));
}

TEST_F(Database, LaunchesInCAndCxxFilesCount) {
  add("driver.c", "#include <cuda.h>\nvoid run(CUgraphExec graph) { cuGraphLaunch(graph, 0); }\n");
  add("runtime.cpp", runtime_header + "void run(cudaGraphExec_t graph) { cudaGraphLaunch(graph, 0); }\n");
  EXPECT_THAT(findings("driver.c"),
              ElementsAre("driver.c:2 unchecked-launch", "runtime.cpp:2 unchecked-launch"));
}

TEST_F(Database, AWaitIsFoundAfterALaunchInAnotherFile) {
  add("start.cu", kernel + check_macro + "void start() { k<<<1, 1>>>(); CHECK(cudaGetLastError()); }\n");
  add("main.cpp", runtime_header + "void start();\nint main() { start(); cudaDeviceSynchronize(); }\n");
  EXPECT_THAT(findings("main.cpp"), ElementsAre("main.cpp:3 unchecked-wait"));
}

TEST_F(Database, ProgramsInTwoFoldersShareAName) {
  add("good/start.cu", launcher);
  add("good/main.cpp", checking_caller);
  add("bad/start.cu", launcher + "\n");
  add("bad/main.cpp", careless_caller);
  EXPECT_THAT(lint_json({"-p", "build", "good/start.cu"}).findings(), IsEmpty());
  EXPECT_THAT(findings("bad/start.cu"), ElementsAre("start.cu:2 unchecked-launch"));
}

TEST_F(Database, TwoTargetsInOneFolderShareAName) {
  add("one.cu", launcher, "good");
  add("two.cu", launcher, "bad");
  add("three.cpp", checking_caller, "good");
  add("four.cpp", careless_caller, "bad");
  EXPECT_THAT(findings("one.cu"), ElementsAre("two.cu:2 unchecked-launch"));
}

TEST_F(Database, StaticFunctionsOfOneNameStayApart) {
  add("a.cu",
      kernel + check_macro +
          "static void start() { k<<<1, 1>>>(); }\nvoid a() { start(); CHECK(cudaGetLastError()); }\n");
  add("b.cu", "static void start() {}\nvoid b() { start(); }\n");
  EXPECT_THAT(findings("a.cu"), IsEmpty());
}

TEST_F(Database, OverridersAndTheirCallersAreInOtherFiles) {
  write("stage.hpp", "struct Stage { virtual void run() = 0; virtual void verify() = 0; };\n");
  add("stage.cu", "#include \"stage.hpp\"\n" + kernel +
                      "namespace { struct Gpu : Stage { void run() override { k<<<1, 1>>>(); } }; }\n");
  add("main.cpp", "#include \"stage.hpp\"\nvoid go(Stage& stage) { stage.run(); stage.verify(); }\n");
  add("strict.cpp", "#include \"stage.hpp\"\n" + host_prelude +
                        "struct Strict : Stage { void verify() override { CHECK(cudaGetLastError()); } };\n");
  EXPECT_THAT(findings("stage.cu"), IsEmpty());
  add("lax.cpp", "#include \"stage.hpp\"\nstruct Lax : Stage { void verify() override {} };\n");
  EXPECT_THAT(findings("stage.cu"), ElementsAre("stage.cu:3 unchecked-launch"));
}

TEST_F(Database, AHeaderIsJudgedByTheFilesThatCallIt) {
  write("start.cuh",
        kernel +
            "inline void start() { k<<<1, 1>>>(); }\ntemplate <class T> void start(T) { k<<<1, 1>>>(); }\n");
  add("idle.cu", "#include \"start.cuh\"\n");
  add("user.cu", "#include \"start.cuh\"\n" + check_macro +
                     "void use() { start(); start(1); CHECK(cudaGetLastError()); }\n");
  EXPECT_THAT(findings("idle.cu"), IsEmpty());
}

TEST_F(Database, AnExplicitInstantiationIsCalledFromAnotherFile) {
  add("start.cu", kernel +
                      "template <class T> void start(T) { k<<<1, 1>>>(); }\ntemplate void "
                      "start(int);\ntemplate void start(char);\n");
  add("main.cpp",
      host_prelude +
          "template <class T> void start(T);\nint main() { start(1); CHECK(cudaGetLastError()); }\n");
  EXPECT_THAT(findings("start.cu"), IsEmpty());
}

TEST_F(Database, AGetterHandsALauncherToAnotherFile) {
  const std::string getter = "using Launcher = void (*)(int);\nLauncher pick();\n";
  add("start.cu",
      kernel + getter + "static void start(int) { k<<<1, 1>>>(); }\nLauncher pick() { return start; }\n");
  add("main.cpp",
      host_prelude + getter + "int main() { Launcher f = pick(); f(1); CHECK(cudaGetLastError()); }\n");
  EXPECT_THAT(findings("start.cu"), IsEmpty());
  add("hook.cpp", getter + "void install(Launcher);\nvoid hook() { install(pick()); }\n");
  EXPECT_THAT(findings("start.cu"), ElementsAre("start.cu:4 unchecked-launch"));
}

TEST_F(Database, OldCCallsWithoutAPrototype) {
  add("start.cu", kernel + "extern \"C\" int start() { k<<<1, 1>>>(); return 0; }\n");
  add("main.c", host_prelude + "int main(void) { start(); CHECK(cudaGetLastError()); }\n");
  EXPECT_THAT(findings("start.cu"), IsEmpty());
}

TEST_F(Database, FilesThatCannotMatterAreNotParsed) {
  write("start.hpp", "void start();\n");
  add("start.cu", launcher);
  add("main.cpp", checking_caller);
  add("broken.cu", "#include \"start.hpp\"\nthis does not compile\n");
  EXPECT_EQ(lint({"-p", "build", "start.cu"}).exit_code, 0);
}

const std::string missing_header = "#include <not_installed.h>\n";

TEST_F(Database, ABrokenFileThatMayCallFailsTheRun) {
  add("start.cu", launcher + "int main() { start(); }\n");
  add("part.cpp",
      missing_header + "#ifdef ALONE\nint main() {}\n#endif\nvoid start();\nvoid f() { start(); }\n");
  EXPECT_THAT(lint_json({"-p", "build", "start.cu"}).files(), ElementsAre("part.cpp partial", "start.cu ok"));
}

TEST_F(Database, AnotherProgramCannotFailTheRun) {
  write("fill.cuh", kernel + "inline void fill() { k<<<1, 1>>>(); }\n");
  const std::string start = check_macro + "#include \"fill.cuh\"\nvoid start() { k<<<1, 1>>>(); }\n";
  add("good.cu", start + "int main() { start(); CHECK(cudaGetLastError()); }\n");
  add("bad.cu", missing_header + start + "int main() { start(); fill(); CHECK(cudaGetLastError()); }\n");
  const Output output = lint_json({"-p", "build", "good.cu"});
  EXPECT_THAT(output.files(), ElementsAre("good.cu ok"));
  EXPECT_THAT(output.findings(), IsEmpty());
  EXPECT_EQ(lint({"-p", "build", "fill.cuh"}).exit_code, 2);
}

TEST_F(Database, ANamesakeCannotFailTheRun) {
  write("timer.hpp",
        "struct Timer { virtual void stop() = 0; };\nstruct Clock : Timer { void stop() {} };\n");
  add("start.cu", "#include <unistd.h>\n#include \"timer.hpp\"\n" + kernel + check_macro +
                      "struct Job { void run(Timer& t); };\nvoid display() { k<<<1, 1>>>(); }\n"
                      "void Job::run(Timer& t) { k<<<1, 1>>>(); t.stop(); read(0, 0, 0); }\n"
                      "void go(Job j, Timer& t) { j.run(t); display(); CHECK(cudaGetLastError()); }\n");
  add("other_class.cpp",
      missing_header + "// No Job here.\nstruct JobList { void run() {} void read() {} };\n");
  add("same_header.cpp", missing_header + "#include \"timer.hpp\"\n");
  add("window.c", missing_header + "int display = 0;\n");
  EXPECT_THAT(lint_json({"-p", "build", "start.cu"}).files(), ElementsAre("start.cu ok"));
  add("overrider.cpp", missing_header + "#include \"timer.hpp\"\nstruct Watch : Timer { void stop() {} };\n");
  EXPECT_THAT(lint_json({"-p", "build", "start.cu"}).files(),
              ElementsAre("overrider.cpp partial", "start.cu ok"));
}

TEST_F(Database, ACFileCallsItsOwnCopyOfAStaticFunction) {
  write("finish.h", "void start(void);\nstatic inline void finish(void) { start(); }\n");
  add("start.cu", "extern \"C\" {\n#include \"finish.h\"\n}\n" + launcher);
  add("main.c",
      host_prelude + "#include \"finish.h\"\nint main(void) { finish(); CHECK(cudaGetLastError()); }\n");
  EXPECT_THAT(findings("start.cu"), IsEmpty());
}

TEST_F(Database, ACallerThatKnowsOnlyTheBaseIsFound) {
  write("base.hpp", "struct Base { virtual void run() = 0; };\n");
  add("start.cu",
      "#include \"base.hpp\"\n" + kernel + "struct Gpu : Base { void run() { k<<<1, 1>>>(); } };\n");
  add("main.cpp",
      host_prelude + "#include \"base.hpp\"\nvoid go(Base& b) { b.run(); CHECK(cudaGetLastError()); }\n");
  EXPECT_THAT(findings("start.cu"), IsEmpty());
}

TEST_F(Database, CodeWithErrorsIsStillFollowed) {
  add("start.cu",
      kernel + check_macro +
          "struct S { Unknown member; S(int a, int b) : member(a, b) {} };\n"
          "void a() { Unknown u(1, 2); k<<<1, 1>>>(missing); }\n"
          "void b() { k<<<missing(1), 1>>>(); glFlush((1, 2), {3}); CHECK(cudaGetLastError()); }\n");
  const Output output = lint_json({"-p", "build"});
  EXPECT_THAT(output.files(), ElementsAre("start.cu partial"));
  EXPECT_THAT(output.findings(), ElementsAre("start.cu:4 unchecked-launch"));
}

TEST_F(Database, TheSettingsNameCheckersThatAreOutOfSight) {
  add("start.cu", kernel +
                      "namespace gpu { void verify(); void require(cudaError_t); }\n"
                      "void a() { k<<<1, 1>>>(); gpu::verify(); }\n"
                      "void b() { k<<<1, 1>>>(); gpu::require(cudaFree(0)); }\n");
  EXPECT_THAT(findings("start.cu"),
              ElementsAre("start.cu:3 unchecked-launch", "start.cu:4 unchecked-launch"));
  write(".watchdog-guard.yaml", "checkers: ['gpu::verify', require]\n");
  EXPECT_THAT(findings("start.cu"), ElementsAre("start.cu:4 unchecked-launch"));
}

}  // namespace
}  // namespace watchdog::lint::test
