// What --fix inserts, and where.
#include <gmock/gmock.h>

#include "launches/sources.hpp"
#include "support.hpp"

namespace watchdog::lint::test {
namespace {

using testing::HasSubstr;

const std::string our_header = "#include <watchdog_guard/check.cuh>\n";
const std::string uses_check = kernel + check_macro + "void other() { CHECK(cudaFree(0)); }\n";

class Fix : public testing::Test, public Project {
 protected:
  /// The file after --fix, which must leave it clean, and must change nothing the second time.
  std::string fixed(const std::string& source) const {
    write("a.cu", source);
    const Output output = lint({"--fix", "a.cu"});
    EXPECT_EQ(output.exit_code, 0) << output.out << output.err;
    const std::string result = read("a.cu");
    lint({"--fix", "a.cu"});
    EXPECT_EQ(read("a.cu"), result);
    return result;
  }

  /// `marked` is the expected result, with the insertions between « and ».
  void expect_fix(const std::string& marked) const {
    std::string before;
    std::string after;
    for (llvm::StringRef rest = marked; !rest.empty();) {
      const auto [kept, inserted] = rest.split("«");
      before += kept;
      after += kept.str() + inserted.split("»").first.str();
      rest = inserted.split("»").second;
    }
    EXPECT_EQ(fixed(before), after);
  }

  void expect_left_alone(const std::string& source, const std::string& reason) const {
    write("a.cu", source);
    const Output output = lint({"--fix", "a.cu"});
    EXPECT_EQ(output.exit_code, 1);
    EXPECT_THAT(output.err, HasSubstr("not fixed: " + reason));
    EXPECT_EQ(read("a.cu"), source);
  }
};

TEST_F(Fix, UsesTheMacroOfTheFile) {
  expect_fix(uses_check + "void f() {\n  k<<<1,\n      1>>>();  // go\n«  CHECK(cudaGetLastError());\n»}\n");
}

TEST_F(Fix, UsesAMacroThatKeepsTheStatusInAVariable) {
  const std::string macros =
      kernel +
      "#define C(x) do { const cudaError_t e = x; if (e != cudaSuccess) throw e; } while (0)\n"
      "#define LAUNCHED() { C(cudaGetLastError()); }\n";
  expect_fix(macros + "int main() { C(cudaFree(0)); k<<<1, 1>>>();« C(cudaGetLastError());» }\n");
  expect_fix(macros + "void f(bool b) { if (b) { LAUNCHED(); } k<<<1, 1>>>();« LAUNCHED();» }\n");
}

TEST_F(Fix, PrefersTheWayInWhichTheFileChecksLaunches) {
  expect_fix(uses_check +
             "void verify(const char* what) { if (cudaGetLastError()) throw what; }\n"
             "void f() {\n  k<<<1, 1>>>();\n  verify(\"first\");\n  k<<<1, 1>>>();\n«  verify(\"k launch "
             "failed\");\n»}\n");
}

TEST_F(Fix, FallsBackOnOurHeader) {
  expect_fix("// Notice\n#define NOMINMAX\n#include <cstdio>  // puts\n«" + our_header +
             "»#ifdef X\n#include <x.h>\n#endif\n" + kernel +
             "void f() {\n  k<<<1, 1>>>();\n«  WATCHDOG_GUARD_CHECK_LAUNCH();\n»}\n"
             "__global__ void g() { k<<<1, 1>>>();« WATCHDOG_GUARD_CHECK_LAUNCH();» }\n");
}

TEST_F(Fix, UsesTheMacroInTheSettings) {
  const std::string macros = kernel + check_macro + "#define LAUNCHED() CHECK(cudaGetLastError())\n";
  write(".watchdog-guard.yaml", "fix-macro: CHECK\n");
  expect_fix(macros + "void f() { k<<<1, 1>>>();« CHECK(cudaGetLastError());» }\n");
  write(".watchdog-guard.yaml", "fix-macro: LAUNCHED\n");
  expect_fix(macros + "void f() { k<<<1, 1>>>();« LAUNCHED();» }\n");
  expect_left_alone(kernel + "void f() { k<<<1, 1>>>(); }\n" + macros.substr(kernel.size()),
                    "'LAUNCHED', the macro in the settings, is not defined");
}

TEST_F(Fix, PassesOverIdiomsThatWaitOrDoNotCheckOrDoNotFit) {
  for (const char* idiom : {
           "#define C() do { cudaDeviceSynchronize(); if (cudaGetLastError()) throw 1; } while (0)\nvoid g() "
           "{ C(); }\n",
           "#include <cassert>\n#define C(x) assert((x) == cudaSuccess)\nvoid g() { C(cudaFree(0)); }\n",
           "#define C(x) (void)(x)\nvoid g() { C(cudaPeekAtLastError()); if (cudaGetLastError()) throw 1; "
           "}\n",
           "bool on;\n#define C() do { if (on && cudaGetLastError()) throw 1; } while (0)\n"
           "void g() { C(); cudaFree(0); cudaFree(0); if (cudaGetLastError()) throw 2; }\n",
           "#define C(x) do { if (x) return 1; } while (0)\nint g() { C(cudaFree(0)); return 0; }\n",
           "#define C(x) do { if ((e = x)) throw e; } while (0)\nvoid g(int e) { C(cudaFree(0)); }\n",
           "#define C(x) int e = x; if (e) throw e\nvoid g() { C(cudaFree(0)); }\n",
           "#define C(x) do { if (x) throw 1; } while (0)\nvoid g() { C(cudaFree(0)); }\n#undef C\n",
           "namespace n { void c(int e) { if (e) throw e; } void g() { c(cudaFree(0)); } }\n",
       }) {
    EXPECT_THAT(fixed(kernel + idiom + "void f() { k<<<1, 1>>>(); }\n"),
                HasSubstr("(); WATCHDOG_GUARD_CHECK_LAUNCH(); }"))
        << idiom;
  }
}

TEST_F(Fix, AddsBraces) {
  expect_fix(uses_check + R"(void f(int n) {
    if (n > 0 &&
        n < 9)« {»  // small
        k<<<1, 1>>>();
«        CHECK(cudaGetLastError());
    }
»    else« {»
        k<<<1, 1>>>();
«        CHECK(cudaGetLastError());
    }
»    while (n--) «{ »k<<<1, 1>>>();« CHECK(cudaGetLastError()); }»
    switch (n) {
        case 0: k<<<1, 1>>>();« CHECK(cudaGetLastError());» break;
    }
}
)");
}

TEST_F(Fix, FollowsALaunchThatAMacroWrites) {
  expect_fix(uses_check +
             "#define GO(n) k<<<n, 1>>>()\nvoid f(int n) {\n  if (n) «{ »GO(n);« CHECK(cudaGetLastError()); "
             "}»\n}\n");
}

TEST_F(Fix, KeepsTheFileAsItWasSaved) {
  expect_fix(
      "\xEF\xBB\xBF«#include <watchdog_guard/check.cuh>\r\n»__global__ void k() {}\r\nvoid f() {\r\n"
      "\tk << <1, 1 >> >();  // caf\xE9\r\n«\tWATCHDOG_GUARD_CHECK_LAUNCH();\r\n»}");
}

TEST_F(Fix, WrapsCallsThatReturnTheirStatus) {
  expect_fix("#include <cuda.h>\n" + uses_check +
             "#define DRIVER(call) do { if ((call) != CUDA_SUCCESS) throw 1; } while (0)\n"
             "void f(cudaGraphExec_t graph) {\n  DRIVER(cuInit(0));\n"
             "  «CHECK(»cudaGraphLaunch(graph, 0)«)»;\n  «DRIVER(»cuGraphLaunch(graph, 0)«)»;\n}\n");
}

TEST_F(Fix, ChecksTheWaitThatTheNewCheckBringsToLight) {
  expect_fix(uses_check +
             "void f() {\n  k<<<1, 1>>>();\n«  CHECK(cudaGetLastError());\n»  "
             "«CHECK(»cudaDeviceSynchronize()«)»;\n}\n");
}

TEST_F(Fix, SaysWhatItLeavesAlone) {
  expect_left_alone(uses_check + "void f() { return k<<<1, 1>>>(); }\n", "it is part of a larger statement");
  expect_left_alone(uses_check + "#define F void f() { k<<<1, 1>>>(); }\nF\n",
                    "a macro writes the whole function");
  expect_left_alone(uses_check + "#define GO k<<<1, 1>>>(); ++n\nvoid f(int n) { if (n) GO; }\n",
                    "a macro or a directive hides");
  expect_left_alone("#include <cuda.h>\nvoid f() { cuGraphLaunch(0, 0); }\n",
                    "the file has no macro that checks a CUresult");
}

TEST_F(Fix, DoesNotRepeatACheckThatDoesNotHelp) {
  write(".watchdog-guard.yaml", "fix-macro: IGNORE\n");
  const std::string start = kernel + "#define IGNORE(call) (void)(call)\n";
  expect_left_alone(start + "void f() { k<<<1, 1>>>(); IGNORE(cudaGetLastError()); }\n",
                    "the check that would be added is there already");
}

}  // namespace
}  // namespace watchdog::lint::test
