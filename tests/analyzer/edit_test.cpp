// A file's headers come precompiled once it is edited. That must not show in any result.
#include <format>

#include "editing.hpp"

namespace watchdog::lint::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST_F(Editing, JudgesTheCasesAlikeAsHeaders) {
  flags.append_range(Strings{"-rdc=true", "--extended-lambda"});
  for (const char* name :
       {"loops/helpers", "loops/uninstantiated", "loops/recursion", "loops/constants", "dialect/both-sides",
        "dialect/old-toolkit", "launches/callers", "launches/values", "launches/debug_checks"}) {
    SCOPED_TRACE(name);
    EXPECT_THAT(
        edited(std::format("#include \"{}/tests/analyzer/cases/{}.cu\"\n", SOURCE_DIR, name)).list("sites"),
        testing::Not(IsEmpty()));
    EXPECT_TRUE(got_a_head);
  }
}

TEST_F(Editing, InstantiatesAHeadersTemplatesForTheFile) {
  write("a.cuh",
        "template <int step> __global__ void k(int* v, int n) { for (int i = 0; i < n; i += step) v[i] = 0; "
        "}\n");
  const std::string source = "#include \"a.cuh\"\ntemplate __global__ void k<1>(int*, int);\n";
  EXPECT_THAT(edited(source).findings(), IsEmpty());
  EXPECT_TRUE(got_a_head);
  write("a.cu", source + "template __global__ void k<0>(int*, int);\n");
  EXPECT_THAT(cached().findings(), ElementsAre("a.cuh:1 infinite-loop"));
}

TEST_F(Editing, NoticesAHeaderThatChangesOrIsShadowed) {
  flags = {"-Ifirst", "-Isecond"};
  write("second/step.h", "#define STEP 1\n");
  const std::string source = "#include <step.h>\n" + stepping;
  EXPECT_THAT(edited(source).findings(), IsEmpty());
  write("second/step.h", "#define STEP 0\n");
  EXPECT_THAT(cached().findings(), ElementsAre("a.cu:2 infinite-loop"));
  EXPECT_THAT(edited(source).findings(), ElementsAre("a.cu:2 infinite-loop"));
  write("first/step.h", "#define STEP 1\n");
  EXPECT_THAT(cached().findings(), IsEmpty());
  EXPECT_THAT(edited(source).findings(), IsEmpty());
}

TEST_F(Editing, StillMissesAHeaderUntilItIsThere) {
  write("a.h", "#include \"inner.h\"\n#define STEP 0\n");
  const Output output = edited("#include \"outer.h\"\n#include \"a.h\"\n" + stepping);
  EXPECT_THAT(output.files(), ElementsAre("a.cu partial"));
  EXPECT_THAT(output.findings(), ElementsAre("a.cu:3 infinite-loop"));
  EXPECT_TRUE(got_a_head);
  write("outer.h", "");
  EXPECT_THAT(cached().files(), ElementsAre("a.cu partial"));
  write("inner.h", "");
  EXPECT_THAT(cached().files(), ElementsAre("a.cu ok"));
}

TEST_F(Editing, KeepsWhatAHeaderDidToTheCommandsMacros) {
  flags = {"-DSTEP=1"};
  write("a.h", "#undef STEP\n#define STEP 0\n");
  EXPECT_THAT(edited("\xEF\xBB\xBF#include \"a.h\" // \xE9\r\n" + stepping).findings(),
              ElementsAre("a.cu:2 infinite-loop"));
  EXPECT_TRUE(got_a_head);
}

TEST_F(Editing, ReadsEachArchitectureThatAHeaderTellsApart) {
  flags = {"-gencode=arch=compute_75,code=sm_75", "-gencode=arch=compute_90,code=sm_90"};
  write("a.h",
        "#if __CUDA_ARCH__ >= 800\n#define STEP 1\n#else\n#define STEP 0\n#endif\n#ifndef "
        "__CUDA_ARCH__\n#define HOST\n#endif\n");
  EXPECT_THAT(
      edited("#include \"a.h\"\n" + stepping + "#ifdef HOST\nint main() { k<<<1, 1>>>(0, 0); }\n#endif\n")
          .findings(),
      ElementsAre("a.cu:2 infinite-loop", "a.cu:4 unchecked-launch"));
  EXPECT_TRUE(got_a_head);
}

TEST_F(Editing, ParsesHostCodeApartOnlyWhileItDiffers) {
  write("a.h", spin);
  const std::string launch = "int main() { k<<<1, 1>>>(0); }\n";
  const std::string guarded = "#include \"a.h\"\n#ifndef __CUDA_ARCH__\n" + launch + "#endif\n";
  EXPECT_THAT(edited(guarded).findings(), ElementsAre("a.cu:3 unchecked-launch", "a.h:1 unbounded-loop"));
  write("a.cu", "#include \"a.h\"\n" + launch);
  EXPECT_THAT(all_cached().findings(), ElementsAre("a.cu:2 unchecked-launch", "a.h:1 unbounded-loop"));
}

TEST_F(Editing, SurvivesACrashOnEitherSide) {
  write("a.h", spin);
  const std::string source = "#include \"a.h\"\n#ifndef __CUDA_ARCH__\nvoid f() {}\n#endif\n";
  edited(source);
  for (const char* test : {"ifdef", "ifndef"}) {
    write("a.cu",
          std::format("{}#{} __CUDA_ARCH__\n#pragma clang __debug parser_crash\n#endif\n", source, test));
    EXPECT_THAT(cached().files(), ElementsAre("a.cu failed")) << test;
  }
}

TEST_F(Editing, NoticesAHeaderThatOnlyHostCodeIncludes) {
  write("a.h", spin);
  write("host.h", "int main() {}\n");
  const std::string source = "#include \"a.h\"\nint n;\n#ifndef __CUDA_ARCH__\n#include \"host.h\"\n#endif\n";
  edited(source);
  write("a.cu", source + "// saved once more\n");
  cached();
  write("host.h", "int main() { k<<<1, 1>>>(0); }\n");
  EXPECT_THAT(cached().findings(), ElementsAre("a.h:1 unbounded-loop", "host.h:1 unchecked-launch"));
}

TEST_F(Editing, PutsANewLibraryHeaderInTheHead) {
  edited("#include <cuda.h>\n" + spin);
  const auto before = precompiled_files();
  write("a.cu", "#include <cuda.h>\n#include <array>\nstd::array<int, 2> pair;\n" + spin);
  EXPECT_THAT(all_cached().findings(), ElementsAre("a.cu:4 unbounded-loop"));
  write("a.cu", read("a.cu") + "std::array<int, 3> triple;\n");
  EXPECT_THAT(all_cached().files(), ElementsAre("a.cu ok"));
  EXPECT_EQ(precompiled_files(), before + 2);
}

TEST_F(Editing, ShowsALibrarysMacroOnlyOnceItIsIncluded) {
  write("a.h", "#ifdef CUDA_VERSION\n#error\n#endif\n#define STEP (CUDA_VERSION < 0)\n");
  const Output output =
      edited("#include \"a.h\"\nint n;\n#ifdef CUDA_VERSION\n#error\n#endif\n#include <cuda.h>\n" + stepping);
  EXPECT_THAT(output.findings(), ElementsAre("a.cu:7 infinite-loop"));
  EXPECT_TRUE(got_a_head);
}

TEST_F(Editing, TellsAHeadersMacroFromALibrarysOfTheSameName) {
  write("a.h", "#define CUDA_VERSION 1\n#undef CUDA_VERSION\n");
  const Output output =
      edited("#include \"a.h\"\nint n;\n#include <cuda.h>\n#define STEP (CUDA_VERSION == 1)\n" + stepping);
  EXPECT_THAT(output.findings(), ElementsAre("a.cu:5 infinite-loop"));
  EXPECT_TRUE(got_a_head);
}

TEST_F(Editing, KnowsTheCheckMacrosBeforeTheLastInclude) {
  write(".watchdog-guard.yaml", "fix-macro: CHECK\n");
  write("a.h", "#define CHECK(status) if (status) abort()\n");
  const std::string source =
      "#ifndef NDEBUG\n#define DEBUG_CHECK() CHECK(cudaGetLastError())\n#else\n#define "
      "DEBUG_CHECK()\n#endif\n"
      "#include \"a.h\"\n__global__ void k() {}\nint main() {\n  k<<<1, 1>>>();\n  DEBUG_CHECK();\n}\n";
  EXPECT_THAT(edited(source).findings(), testing::SizeIs(1));
  EXPECT_THAT(cached("sarif").out, HasSubstr("CHECK(cudaGetLastError());"));
  EXPECT_TRUE(got_a_head);
}

TEST_F(Editing, DoesWithoutAHeadThatCannotStandAlone) {
  write("open.h", "namespace outer {\n");
  EXPECT_THAT(edited("#include \"open.h\"\n" + spin + "}\n").findings(),
              ElementsAre("a.cu:2 unbounded-loop"));
  write("again.h", "#define AGAIN\n#include \"a.cu\"\n#undef AGAIN\n");
  EXPECT_THAT(
      edited("#ifndef AGAIN\n#include \"again.h\"\n#endif\n#ifdef AGAIN\n" + spin + "#endif\n").findings(),
      ElementsAre("a.cu:5 unbounded-loop"));
  write("step.h", "#undef STEP\n#define STEP 1\n");
  EXPECT_THAT(edited("#define STEP 0\n#pragma push_macro(\"STEP\")\n#include \"step.h\"\nint n;\n#pragma "
                     "pop_macro(\"STEP\")\n" +
                     stepping)
                  .findings(),
              ElementsAre("a.cu:6 infinite-loop"));
  write("save.h", "#define STEP 0\n#pragma push_macro(\"STEP\")\n#include \"step.h\"\n");
  write("restore.h", "#pragma pop_macro(\"STEP\")\n");
  EXPECT_THAT(edited("#include \"save.h\"\nint n;\n#include \"restore.h\"\n" + stepping).findings(),
              ElementsAre("a.cu:4 infinite-loop"));
}

TEST_F(Editing, PrecompilesHeadersThatAreGivenCLinkage) {
  write("c.h", "#define STEP 0\nvoid verify();\n");
  // Fails if the first declaration has another linkage.
  const std::string rest = "extern \"C\" void verify();\n" + stepping;
  for (const char* head :
       {"extern \"C\" {\n#include \"c.h\"\n}", "extern \"C\"\n{\n#include \"c.h\"\n}; // C\n",
        "#ifdef __cplusplus\nextern \"C\" {\n#endif\n#include \"c.h\"\n#ifdef __cplusplus\n}\n#endif\n"}) {
    const Output output = edited(head + rest);
    EXPECT_THAT(output.files(), ElementsAre("a.cu ok")) << head;
    EXPECT_THAT(output.findings(), testing::SizeIs(1)) << head;
    EXPECT_TRUE(got_a_head) << head;
  }
  EXPECT_THAT(edited("extern \"C\" {\n#include \"c.h\"\n" + stepping + "}\n").findings(),
              ElementsAre("a.cu:3 infinite-loop"));
}

TEST_F(Editing, StandsInForRemovedCallsOnlyWhileTheFileLacksThem) {
  write("a.h", "__global__ void k() {}\n");
  const std::string launch = "int main() { k<<<1, 1>>>(); return cudaThreadSynchronize(); }\n";
  for (const char* own : {
           "int texture;\n#define cudaThreadSynchronize cudaGetLastError\n",
           "static cudaError_t cudaThreadSynchronize() { return cudaGetLastError(); }\n",
           "extern \"C\" cudaError_t cudaThreadSynchronize() { return cudaGetLastError(); }\n",
           "namespace n { cudaError_t cudaThreadSynchronize(int = 0) { return cudaGetLastError(); } }\n"
           "using namespace n;\n",
       }) {
    EXPECT_THAT(edited("#include \"a.h\"\n" + launch).findings(), ElementsAre("a.cu:2 sync-only-check"));
    write("a.cu", std::format("#include \"a.h\"\n{}{}", own, launch));
    const Output output = all_cached();
    EXPECT_THAT(output.files(), ElementsAre("a.cu ok")) << own;
    EXPECT_THAT(output.findings(), IsEmpty()) << own;
  }
}

TEST_F(Editing, ReportsAnErrorAsAPlainParseDoes) {
  write("a.h", "struct Thing {};\n");
  EXPECT_THAT(edited("#include \"a.h\"\n").files(), ElementsAre("a.cu ok"));
  EXPECT_THAT(edited("#include \"a.h\"\nstruct Thing {};\n").files(), ElementsAre("a.cu partial"));
}

}  // namespace
}  // namespace watchdog::lint::test
