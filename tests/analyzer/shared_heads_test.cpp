// Files that begin with the same headers get them precompiled. That must not show in any result.
#include <format>
#include <random>

#include "editing.hpp"

namespace watchdog::lint::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

/// Makes a header worth precompiling.
const std::string ballast = "/*" + std::string(20'000, '.') + "*/\n";

class SharedHeads : public Editing {
 protected:
  /// Writes a.cu, b.cu and c.cu, each with a header of its own that holds `header`.
  void write_three(const std::string& header, const std::string& source = stepping) {
    for (const char* name : {"a", "b", "c"}) {
      write(std::format("{}.cuh", name), header);
      write(std::format("{}.cu", name), std::format("#include \"{}.cuh\"\n{}", name, source));
    }
  }

  /// How many files the cache gains besides those of a preamble. A head has two.
  std::ptrdiff_t head_files_for_all() {
    write("warm/up.cu", spin);
    sources = "warm";
    cached();
    std::filesystem::remove_all(path("warm"));
    const auto before = precompiled_files();
    all_cached();
    return precompiled_files() - before;
  }
};

TEST_F(SharedHeads, ServeFilesOfAnyFolderThatNameTheSameHeader) {
  const auto header = [](const char* step) {
    return std::format(
        "template <int step> __global__ void k(int* v, int n) {{\n"
        "for (int i = 0; i < n; i += {}) v[i] = 0; }}\n{}",
        step, ballast);
  };
  const auto source = [](const char* name, int step) {
    return std::format("// {1}\n#include \"{0}\"\ntemplate __global__ void k<{1}>(int*, int);\n", name, step);
  };
  write("one/k.cuh", header("step"));
  write("one/by2.cu", source("k.cuh", 2));
  write("one/by3.cu", source("./k.cuh", 3));
  write("two/by4.cu", source("../one/k.cuh", 4));
  write("two/k.cuh", header("step - 5"));
  write("two/by5.cu", source("k.cuh", 5));
  EXPECT_EQ(head_files_for_all(), 2);
  EXPECT_THAT(cached().findings(), ElementsAre("k.cuh:2 infinite-loop"));
  write("two/k.cuh", header("1"));
  EXPECT_THAT(all_cached().findings(), IsEmpty());
  write("one/k.cuh", header("step - 3"));
  EXPECT_THAT(all_cached().findings(), SizeIs(1));
}

TEST_F(SharedHeads, ReachIntoEachFilesOwnHeaderAndServeItsEdits) {
  write("common.cuh", "#ifndef COMMON\n#define COMMON\n#define STEP 0\n" + ballast + "#endif\n");
  write_three("#pragma once\n#include \"common.cuh\"\n");
  EXPECT_EQ(head_files_for_all(), 2);
  EXPECT_THAT(cached().findings(), SizeIs(3));
  const auto before = precompiled_files();
  write("a.cu", "#include \"a.cuh\"\n#include <map>\nstd::map<int, int> pairs;\n" + spin);
  EXPECT_THAT(all_cached().findings(), testing::Contains("a.cu:4 unbounded-loop"));
  EXPECT_EQ(precompiled_files(), before);
  write("a.cu", read("a.cu") + "\n");
  all_cached();
  EXPECT_EQ(precompiled_files(), before + 2) << "<map> is worth a head of the file's own";
}

TEST_F(SharedHeads, GiveWayToAHeadOfTheFilesOwnAtItsSecondEdit) {
  write("common.cuh", "#pragma once\n#define STEP 0\n" + ballast);
  write_three("#pragma once\n#include \"common.cuh\"\n" + ballast);
  EXPECT_EQ(head_files_for_all(), 2);
  const auto before = precompiled_files();
  for (const int gained : {0, 2, 2}) {
    write("a.cu", read("a.cu") + "\n");
    EXPECT_THAT(all_cached().findings(), SizeIs(3));
    EXPECT_EQ(precompiled_files(), before + gained);
  }
}

TEST_F(SharedHeads, NoticeAHeaderThatAppearsBesideAFile) {
  flags = {"-Iinclude"};
  write("include/step.h", "#define STEP 1\n" + ballast);
  for (const char* file : {"a.cu", "b.cu", "own/c.cu"}) write(file, "#include \"step.h\"\n" + stepping);
  EXPECT_EQ(head_files_for_all(), 2);
  write("own/step.h", "#define STEP 0\n");
  EXPECT_THAT(all_cached().findings(), ElementsAre("c.cu:2 infinite-loop"));
}

TEST_F(SharedHeads, LookBesideALinkAndNotBesideItsTarget) {
  write("real/all.h", "#include \"step.h\"\n" + ballast);
  write("real/step.h", "#define STEP 1\n");
  write("step.h", "#define STEP 0\n");
  std::filesystem::create_symlink("real/all.h", path("all.h"));
  for (const char* file : {"a.cu", "b.cu", "c.cu"}) write(file, "#include \"all.h\"\n" + stepping);
  EXPECT_THAT(all_cached().findings(), SizeIs(3));
}

TEST_F(SharedHeads, LeaveOutAHeaderThatTestsWhoIncludesIt) {
  write("common.cuh",
        "#pragma once\n#ifdef OUTER\n#define STEP 0\n#else\n#define STEP 1\n#endif\n" + ballast);
  write_three("#ifndef OUTER\n#define OUTER\n#include \"common.cuh\"\n#endif\n");
  EXPECT_THAT(all_cached().findings(), SizeIs(3));
}

TEST_F(SharedHeads, LeaveOutAHeaderThatAGuardPassesOver) {
  write("common.cuh", "#pragma once\n#undef STEP\n#define STEP 1\n" + ballast);
  write_three("#ifndef __CUDACC__\n#define __CUDACC__\n#include \"common.cuh\"\n#endif\n");
  flags = {"-DSTEP=0"};
  EXPECT_THAT(all_cached().findings(), SizeIs(3));
}

TEST_F(SharedHeads, DoNotReadAHalfGuardedHeaderTwice) {
  write("common.cuh",
        "#ifndef ONCE\n#define ONCE\n#endif\n#ifdef STEP\n#undef STEP\n#define STEP 1\n#else\n"
        "#define STEP 0\n#endif\n" +
            ballast);
  write_three("#include \"common.cuh\"\n");
  EXPECT_THAT(all_cached().findings(), SizeIs(3));
}

// Each header sets STEP, and has a loop that shows which header came before it.
TEST_F(SharedHeads, KeepTheOrderOfAnyGraphOfHeaders) {
  constexpr unsigned headers = 5;
  flags = {"-DSTEP=1"};
  for (unsigned seed = 0; seed < 5; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto include = [&](unsigned from) {
      return std::format("#include \"h{}.h\"\n", from + (random() % (headers - from)));
    };
    for (unsigned number = 0; number < headers; ++number) {
      const unsigned guard = number + 1 == headers ? 0 : random() % 3;
      const std::string body = std::format(
          "{0}{1}#ifndef K{2}\n#define K{2}\n"
          "static __global__ void k{2}(int* v) {{ for (int i = 0; i < 720; i += STEP) v[i] = 0; }}\n#endif\n"
          "#undef STEP\n#define STEP {3}\n",
          include(guard == 2 ? number + 1 : 0), ballast, number, number + 2);
      write(std::format("h{}.h", number),
            guard == 0   ? "#pragma once\n" + body
            : guard == 1 ? std::format("#ifndef H{0}\n#define H{0}\n{1}#endif\n", number, body)
                         : body);
    }
    for (unsigned number = 0; number < 7; ++number) {
      write(std::format("s{}.cuh", number), include(2));
      write(std::format("s{}.cu", number),
            std::format("#include \"s{}.cuh\"\n{}{}", number, include(0), stepping));
    }
    EXPECT_THAT(all_cached().files(), testing::Each(testing::EndsWith(" ok")));
  }
}

}  // namespace
}  // namespace watchdog::lint::test
