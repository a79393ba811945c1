// The cache, shared preambles and shards may save time, and never change a result.
#include <gmock/gmock.h>

#include <format>
#include <map>
#include <random>
#include <thread>

#include "support.hpp"

namespace watchdog::lint::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::IsEmpty;

const std::string stepping =
    "#include <step.h>\n"
    "__global__ void k(int* v, int n) { for (int i = 0; i < n; i += STEP) v[i] = 0; }\n";
const std::string spin = "__global__ void k(volatile int* f) { while (*f == 0) {} }\n";
const std::string launch = "__global__ void k() {}\nint main() {\n  k<<<1, 1>>>();\n}\n";

class Cache : public testing::Test, protected Project {
 protected:
  Output cached(Strings arguments) const {
    arguments.insert(arguments.begin(), {"--cache-dir", "cache"});
    return lint_json(arguments);
  }

  std::map<fs::path, fs::file_time_type> entries() const {
    std::map<fs::path, fs::file_time_type> times;
    for (const auto& entry : fs::recursive_directory_iterator(path("cache"))) {
      if (entry.path().filename().string().starts_with("llvmcache-")) times[entry] = entry.last_write_time();
    }
    return times;
  }

  /// Lints a.cu beside a file whose headers then share its preamble, and expects what it gives alone.
  Output beside(const std::string& headers, const std::string& source) const {
    write("a.cu", source);
    write("other/b.cu", headers);
    cached({"a.cu", "other/b.cu"});
    fs::remove_all(path("cache/results"));
    Output shared = cached({"a.cu"});
    EXPECT_EQ(shared.out, lint_json({"--no-cache", "a.cu"}).out);
    return shared;
  }

  /// Three programs, in each of which one file checks another's launch, and another has a finding.
  void write_programs() const {
    write("shared.cuh",
          "#include <vector>\n__global__ void k();\ninline __device__ void wait(volatile int* f) { while "
          "(*f) {} }\n");
    std::vector<Strings> commands;
    for (const std::string name : {"a", "b", "c"}) {
      write(name + "/start.cu", "#include \"../shared.cuh\"\nvoid start_" + name + "() { k<<<1, 1>>>(); }\n");
      write(
          name + "/main.cu",
          std::format("void start_{0}();\nint main() {{ start_{0}(); return cudaGetLastError(); }}\n", name));
      write(name + "/spin.cu", spin);
      for (const char* file : {"/start.cu", "/main.cu", "/spin.cu"})
        commands.push_back({"nvcc", name + file});
    }
    write_database(commands);
  }

  /// Runs `script` in bash, where $0 is the linter.
  Output shell(const std::string& script) const { return run({"bash", "-c", script, WATCHDOG_LINT}); }
};

TEST_F(Cache, GivesTheSameReportAbsentColdAndWarmWithAnyJobs) {
  write_programs();
  const Output plain = lint_json({"--no-cache", "-j1"});
  EXPECT_THAT(plain.findings(), testing::SizeIs(4));
  EXPECT_EQ(cached({"-j8"}).out, plain.out);
  const auto cold = entries();
  EXPECT_EQ(cached({"-j3"}).out, plain.out);
  EXPECT_EQ(entries(), cold) << "a warm run parsed something";
}

TEST_F(Cache, GoesByContentAndNotByTime) {
  write("a.cu", stepping);
  write("in/step.h", "#define STEP 1\n");
  const Strings arguments{"a.cu", "--", "-Iin"};
  EXPECT_THAT(cached(arguments).findings(), IsEmpty());
  const auto before = entries();
  write("in/step.h", "#define STEP 1\n");
  EXPECT_THAT(cached(arguments).findings(), IsEmpty());
  const auto is_new = [&](const auto& entry) { return !std::ranges::contains(before, entry); };
  EXPECT_LE(std::ranges::count_if(entries(), is_new), 1) << "more than the report was stored again";

  write("in/step.h", "#define STEP 0\n");
  EXPECT_THAT(cached(arguments).findings(), ElementsAre("a.cu:2 infinite-loop"));
}

TEST_F(Cache, NoticesAnEditToOldFilesThatKeepsTheirSizeAndTime) {
  write("a.cu", stepping);
  write("in/step.h", "#define STEP 1\n");
  // Younger files are always read, so only now do their times count.
  std::this_thread::sleep_for(std::chrono::milliseconds(3100));
  const Strings arguments{"a.cu", "--", "-Iin"};
  EXPECT_THAT(cached(arguments).findings(), IsEmpty());
  const fs::file_time_type time = fs::last_write_time(path("in/step.h"));
  write("in/step.h", "#define STEP 0\n");
  fs::last_write_time(path("in/step.h"), time);
  EXPECT_THAT(cached(arguments).findings(), ElementsAre("a.cu:2 infinite-loop"));
}

TEST_F(Cache, NoticesAChangeInAnotherFileOrInTheSettings) {
  write_programs();
  EXPECT_THAT(cached({"a/start.cu", "--checks=*-launch"}).findings(), IsEmpty());
  EXPECT_THAT(cached({"a/start.cu"}).findings(), ElementsAre("shared.cuh:3 unbounded-loop"));
  write("a/main.cu", "void start_a();\nint main() { start_a(); }\n");
  EXPECT_THAT(cached({"a/start.cu", "--checks=*-launch"}).findings(),
              ElementsAre("start.cu:2 unchecked-launch"));
}

TEST_F(Cache, ParsesAHostFileOnceForItsOwnSakeAndForAnothers) {
  write("a.cu", "__global__ void k() {}\nvoid start() { k<<<1, 1>>>(); }\n");
  write("main.cpp",
        "#include <absent.h>\nint cudaDeviceSynchronize();\nvoid start();\nint main() { start(); "
        "cudaDeviceSynchronize(); }\n");
  write_database({{"nvcc", "a.cu"}, {"c++", "main.cpp"}});
  cached({});
  const auto before = entries();
  const Output alone = cached({"a.cu"});
  EXPECT_THAT(alone.files(), ElementsAre("a.cu ok", "main.cpp partial"));
  EXPECT_EQ(alone.out, lint_json({"--no-cache", "a.cu"}).out);
  EXPECT_EQ(entries().size(), before.size() + 1) << "more than the report was stored";
}

TEST_F(Cache, NoticesNewHeadersAndFlags) {
  write("a.cu", stepping);
  const Strings arguments{"a.cu", "--", "-Ifirst", "-Isecond"};
  EXPECT_THAT(cached(arguments).files(), ElementsAre("a.cu partial"));
  write("second/step.h", "#ifndef STEP\n#define STEP 1\n#endif\n");
  EXPECT_EQ(cached(arguments).exit_code, 0);
  EXPECT_EQ(cached({"a.cu", "--", "-Ifirst", "-Isecond", "-DSTEP=0"}).exit_code, 1);
  write("first/step.h", "#define STEP 0\n");
  EXPECT_EQ(cached(arguments).exit_code, 1);
}

TEST_F(Cache, NoticesAHeaderThatShadowsOneOfThePreamble) {
  write("a.cu", "#if defined(FROM_OURS) || EXIT_FAILURE != 1\n" + spin + "#endif\n");
  EXPECT_EQ(cached({"a.cu", "--", "-Iours"}).exit_code, 0);
  write("ours/math.h", "#define FROM_OURS\n#include_next <math.h>\n");
  EXPECT_EQ(cached({"a.cu", "--", "-Iours"}).exit_code, 1);
}

TEST_F(Cache, ASharedPreambleShowsAMacroOnlyOnceItsHeaderIsIncluded) {
  const std::string test = "#ifdef __CUDA_FP16_H__\n";
  const Output output = beside("#include <cuda_fp16.h>\n#include <cuda.h>\n",
                               "#ifdef CUDA_VERSION\n#error\n#endif\n" + test +
                                   "#error\n#endif\n#include <cuda_fp16.h>\n" + test + spin + "#endif\n");
  EXPECT_THAT(output.files(), ElementsAre("a.cu ok"));
  EXPECT_THAT(output.findings(), ElementsAre("a.cu:9 unbounded-loop"));
}

TEST_F(Cache, ASharedPreambleNeitherSuppliesNorTakesANameOfTheUnit) {
  EXPECT_THAT(beside("#include <map>\n", "std::map<int, int> table;\n").files(), ElementsAre("a.cu partial"));
  EXPECT_THAT(beside("#include <map>\n", "using namespace std;\nstruct map {};\nmap table;\n").files(),
              ElementsAre("a.cu ok"));
}

TEST_F(Cache, ASharedPreambleHeedsAMacroThatConfiguresAHeader) {
  const Output output =
      beside("#include <cuda_fp16.h>\n",
             "#define __CUDA_NO_HALF_CONVERSIONS__\n#include <cuda_fp16.h>\n"
             "template <bool converts> __global__ void k(volatile int* f) { while (!converts && *f) {} }\n"
             "template __global__ void k<__is_constructible(float, __half)>(volatile int*);\n");
  EXPECT_THAT(output.findings(), ElementsAre("a.cu:3 unbounded-loop"));
}

TEST_F(Cache, HealsAfterDamage) {
  write_programs();
  const std::string expected = cached({}).out;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (const auto& [entry, time] : entries()) {
    std::string bytes = read_file(entry);
    const std::size_t at = random() % bytes.size();
    if (at % 2 == 0)
      bytes.resize(at);
    else
      bytes[at] = static_cast<char>(~bytes[at]);
    write(entry, bytes);
  }
  EXPECT_EQ(cached({}).out, expected);
  const auto healed = entries();
  EXPECT_EQ(cached({}).out, expected);
  EXPECT_EQ(entries(), healed);
}

TEST_F(Cache, NeedNotBeWritable) {
  write("a.cu", spin);
  const std::string expected = lint({"a.cu"}).out;
  EXPECT_EQ(lint({"--cache-dir", "a.cu/below", "a.cu"}).out, expected);
  // A limit on the size of files stands for a full disk. LLVM leaks its signal stack each time it is hit.
  EXPECT_EQ(
      shell(R"(trap '' XFSZ; ulimit -f 1; ASAN_OPTIONS+=:detect_leaks=0 exec "$0" --cache-dir cache a.cu)")
          .out,
      expected);
  EXPECT_EQ(lint({"--cache-dir", "cache", "a.cu"}).out, expected);
}

TEST_F(Cache, ServesEightRunsAtOnce) {
  write_programs();
  shell(R"(for n in {1..8}; do "$0" --cache-dir cache > $n.txt & done; wait)");
  const std::string expected = lint({"--no-cache"}).out;
  for (int number = 1; number <= 8; ++number) EXPECT_EQ(read(std::to_string(number) + ".txt"), expected);
}

TEST_F(Cache, AKilledOrStarvedFixLeavesTheOldSourceOrTheNew) {
  const std::string source = launch + std::string(2000, '\n');
  write("a.cu", source);
  EXPECT_EQ(shell(R"(trap '' XFSZ; ulimit -f 1; exec "$0" --no-cache --fix a.cu)").exit_code, 1);
  ASSERT_EQ(read("a.cu"), source);
  ASSERT_EQ(lint({"--fix", "a.cu"}).exit_code, 0);
  const std::string fixed = read("a.cu");

  std::mt19937 random(2);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 12; ++round) {
    write("a.cu", source);
    const std::string seconds = std::to_string(static_cast<double>(1 + (random() % 700)) / 1000);
    run({"timeout", "--signal=KILL", seconds, WATCHDOG_LINT, "--cache-dir", "cache", "--fix", "a.cu"});
    EXPECT_THAT(read("a.cu"), testing::AnyOf(source, fixed));
  }
  write("a.cu", source);
  EXPECT_EQ(lint({"--cache-dir", "cache", "--fix", "a.cu"}).exit_code, 0);
  EXPECT_EQ(read("a.cu"), fixed);
}

TEST_F(Cache, ShardsDivideTheFilesAndMergeIntoOneWholeRun) {
  write_programs();
  const Output whole = lint_json({"--no-cache"});
  Strings files = lint_json({"--shard", "1/2", "--cache-dir", "one"}).files();
  files.append_range(lint_json({"--shard", "2/2", "--cache-dir", "two"}).files());
  EXPECT_THAT(files, testing::UnorderedElementsAreArray(whole.files()));

  EXPECT_EQ(cached({"--merge", "one/results", "two/results"}).out, whole.out);
  EXPECT_THAT(entries(), testing::SizeIs(1)) << "the merge stored more than its report";
  fs::remove_all(path("cache"));
  EXPECT_EQ(cached({"--merge", "one/results"}).out, whole.out);
  for (const char* wrong : {"0/2", "3/2", "1", "a/b"})
    EXPECT_THAT(lint({"--shard", wrong}).err, testing::HasSubstr("--shard takes I/N"));
}

}  // namespace
}  // namespace watchdog::lint::test
