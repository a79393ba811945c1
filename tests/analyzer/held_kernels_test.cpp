// What was found in a file's kernel templates is recalled after an edit that cannot have changed it.
#include <sys/stat.h>

#include "editing.hpp"

namespace watchdog::lint::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class HeldKernels : public Editing {
 protected:
  /// Starts over with a source.
  Strings start(const std::string& text) {
    std::filesystem::remove_all(path("cache/results"));
    write("a.cu", source = text);
    return cached().findings();
  }

  /// Makes an edit, and expects what a run with no cache gives.
  Strings replace(const std::string& before, const std::string& after) {
    const ino_t entry = kept_entry();
    write("a.cu", source.replace(source.find(before), before.size(), after));
    const Strings findings = all_cached().findings();
    was_recalled = entry != 0 && entry == kept_entry();
    return findings;
  }

  std::string source;
  bool was_recalled = false;

 private:
  /// The one with loops that does not depend on the source file. Whoever instantiates the kernels replaces
  /// it.
  ino_t kept_entry() const {
    for (const auto& entry : std::filesystem::directory_iterator(path("cache/results"))) {
      const std::string content = read_file(entry);
      struct stat status{};
      if (content.contains("work per thread") && !content.contains("/a.cu") &&
          ::stat(entry.path().c_str(), &status) == 0)
        return status.st_ino;
    }
    return 0;
  }
};

const std::string kernel =
    "template <class T> __global__ void k(int* v, int n) { for (int i = 0; i < n; i += step(T{})) v[i] = 0; "
    "}\n";
const std::string launch = "cudaError_t go() { k<Tag><<<1, 1>>>(0, 1); return cudaGetLastError(); }\n";
const std::string stuck = "struct Tag {};\n__device__ int step(Tag) { return 0; }\n";
const std::string moving = "struct Tag {};\n__device__ int step(Tag) { return 1; }\n";

TEST_F(HeldKernels, AreRecalledAfterEditsToOtherCode) {
  EXPECT_THAT(start(kernel + stuck + launch), ElementsAre("a.cu:1 infinite-loop"));
  EXPECT_THAT(replace("template", "// \xE9\r\n\r\n  template"), ElementsAre("a.cu:3 infinite-loop"));
  EXPECT_TRUE(was_recalled);
  EXPECT_THAT(replace("cudaGetLastError()", "cudaSuccess"),
              ElementsAre("a.cu:3 infinite-loop", "a.cu:6 unchecked-launch"));
  EXPECT_TRUE(was_recalled);
  EXPECT_THAT(replace("  template", "__global__ void other(volatile int* f) { while (*f) {} }\ntemplate"),
              ElementsAre("a.cu:3 unbounded-loop", "a.cu:4 infinite-loop", "a.cu:7 unchecked-launch"));
  EXPECT_TRUE(was_recalled);
}

TEST_F(HeldKernels, AreRecalledFromAHeaderUntilThatChanges) {
  write("k.cuh", "#define ONE 1\n" + kernel);
  EXPECT_THAT(
      start("#include \"k.cuh\"\nstruct Tag {};\n__device__ int step(Tag) { return ONE; }\n" + launch),
      IsEmpty());
  for (const char* size : {"<<<2", "<<<3"}) {
    EXPECT_THAT(replace("<<<", size), IsEmpty());
    EXPECT_TRUE(was_recalled);
  }
  write("k.cuh", "#define ONE 1\n" + std::string(kernel).replace(kernel.find("i += "), 5, "i += 0 * "));
  EXPECT_THAT(replace("<<<3", "<<<"), ElementsAre("k.cuh:2 infinite-loop"));
}

TEST_F(HeldKernels, AreJudgedAgainAfterAnyEditThatReachesThem) {
  write("k.cuh", kernel);
  write("tuned.cuh", "struct Tag {};\n__device__ int step(Tag) { return STEP; }\n");
  const std::string header = "#include \"k.cuh\"\n";
  const std::string by_value =
      "template <int n> struct N {};\ntemplate <int n> __device__ int step(N<n>) { return n; }\n";
  struct Edit {
    std::string source, before, after;
  };
  const std::vector<Edit> edits{
      {kernel + moving + launch, "i += step", "i += 0 * step"},
      {header + moving + launch, "return 1", "return 0"},
      {header + "#define STEP 1\n#include \"tuned.cuh\"\n" + launch, "STEP 1", "STEP 0"},
      {header + "#define ONE 1\nstruct Tag {};\n__device__ int step(Tag) { return ONE; }\n" + launch, "ONE 1",
       "ONE 0"},
      // A helper of a helper, and a host function that runs at compile time.
      {header +
           "__device__ int deep() { return 1; }\nstruct Tag {};\n__device__ int step(Tag) { return "
           "deep(); }\n" +
           launch,
       "return 1", "return 0"},
      {header + by_value + "constexpr int pick() { return 1; }\nusing Tag = N<pick()>;\n" + launch,
       "return 1", "return 0"},
      // A better overload, and a specialization.
      {header + "struct Base {};\nstruct Tag : Base {};\n__device__ int step(Base) { return 1; }\n//\n" +
           launch,
       "//", "__device__ int step(Tag) { return 0; }"},
      {header + by_value + "using Tag = N<1>;\n//\n" + launch, "//",
       "template <> __device__ int step(Tag) { return 0; }"},
      // Only host code changes.
      {header + by_value + "cudaError_t go() { k<N<1>><<<1, 1>>>(0, 1); return cudaGetLastError(); }\n",
       "N<1>", "N<0>"},
      {header + "template <class T> __device__ int step(T) { return T::value; }\n" +
           "cudaError_t go() { struct L { enum { value = 1 }; }; k<L><<<1, 1>>>(0, 1); return "
           "cudaGetLastError(); }\n",
       "= 1", "= 0"},
      {header +
           "#pragma pack(4)\nstruct Tag { char c; int i; };\n__device__ int step(Tag) { return "
           "sizeof(Tag) - 5; }\n" +
           launch,
       "pack(4)", "pack(1)"},
      // Wrong, since the kernel calls a host function.
      {header + "struct Tag {};\nint step(Tag) { return 1; }\n" + launch, "return 1", "return 0"}};
  for (const Edit& edit : edits) {
    SCOPED_TRACE(edit.source);
    EXPECT_THAT(start(edit.source), IsEmpty());
    EXPECT_THAT(replace(edit.before, edit.after), ElementsAre(testing::EndsWith(":1 infinite-loop")));
  }
}

TEST_F(HeldKernels, AnswerForAHelperThatOtherCodeNoLongerInstantiates) {
  const std::string helper =
      "template <int step> __device__ void walk(int n) { for (int i = 0; i < n; i += step) {} }\n"
      "template <int step> __global__ void k(void (**out)(int)) { *out = walk<step>; }\n";
  EXPECT_THAT(start(helper + "__global__ void plain() { walk<0>(1); }\n" +
                    "cudaError_t go() { k<0><<<1, 1>>>(0); return cudaGetLastError(); }\n"),
              ElementsAre("a.cu:1 infinite-loop"));
  EXPECT_THAT(replace("walk<0>(1);", ""), ElementsAre("a.cu:1 infinite-loop"));
}

TEST_F(HeldKernels, KeepTheirLaunches) {
  flags.emplace_back("-rdc=true");
  EXPECT_THAT(start("template <class T> __global__ void k(T run) { run(); cudaGetLastError(); }\n"
                    "__global__ void child() {}\n"
                    "struct Run { __device__ void operator()() { child<<<1, 1>>>(); } };\n"
                    "cudaError_t go() { k<<<1, 1>>>(Run{}); return cudaGetLastError(); }\n"),
              ElementsAre("a.cu:3 unchecked-launch"));
  EXPECT_THAT(replace("k<<<1", "k<<<2"), ElementsAre("a.cu:3 unchecked-launch"));
  EXPECT_FALSE(was_recalled);
}

TEST_F(HeldKernels, KeepTheirErrors) {
  start(kernel + "struct Tag {};\n" + launch);
  replace("<<<1", "<<<2");
  EXPECT_THAT(cached().files(), ElementsAre("a.cu partial"));
}

}  // namespace
}  // namespace watchdog::lint::test
