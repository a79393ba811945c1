// A user's GoogleTest program, whose tests do not exist until gtest_discover_tests finds them.
#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

namespace {

int play(const std::string& steps) {
  return std::system(("\"$SCENARIO\" " + steps).c_str());  // NOLINT(bugprone-command-processor)
}

TEST(Found, Quick) { EXPECT_EQ(play("kernel:quick:1 sync"), 0); }
TEST(Found, Slow) { EXPECT_EQ(play("kernel:found:90 sync"), 0); }

}  // namespace
