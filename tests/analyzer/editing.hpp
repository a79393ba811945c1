// Lints with a cache, and expects what a run with none gives.
#pragma once

#include <gmock/gmock.h>

#include "support.hpp"

namespace watchdog::lint::test {

inline const std::string spin = "__global__ void k(volatile int* f) { while (*f == 0) {} }\n";
inline const std::string stepping =
    "__global__ void k(int* v, int n) { for (int i = 0; i < n; i += STEP) v[i] = 0; }\n";

class Editing : public testing::Test, protected Project {
 protected:
  Output cached(const std::string& format = "json") const { return lint_with("--cache-dir=cache", format); }

  /// Lints a.cu as it is written and after each of two edits, and expects what a run with no cache gives.
  Output edited(std::string source) {
    std::filesystem::remove_all(path("cache/results"));
    write("a.cu", source);
    cached();
    const auto before = precompiled_files();
    write("a.cu", source += "\n");
    cached();
    // A head that can be used has its notes and its bytes.
    got_a_head = precompiled_files() >= before + 2;
    write("a.cu", source += "\n");
    Output output = cached();
    EXPECT_EQ(output.out, lint_with("--no-cache", "json").out);
    EXPECT_EQ(cached("sarif").out, lint_with("--no-cache", "sarif").out) << "the fixes differ";
    return output;
  }

  /// Lints the folder, and expects what a run with no cache gives.
  Output all_cached() {
    sources = ".";
    const Output output = cached();
    EXPECT_EQ(output.out, lint_with("--no-cache", "json").out);
    return output;
  }

  std::ptrdiff_t precompiled_files() const {
    return std::ranges::distance(std::filesystem::directory_iterator(path("cache/preambles")));
  }

  std::string sources = "a.cu";
  Strings flags{"-arch=sm_86"};
  bool got_a_head = false;

 private:
  Output lint_with(const std::string& cache, const std::string& format) const {
    Strings command{WATCHDOG_LINT, cache, "-j2", "--explain", "--format=" + format, sources, "--"};
    command.append_range(flags);
    return run(command);
  }
};

}  // namespace watchdog::lint::test
