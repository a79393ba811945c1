#include <gmock/gmock.h>

#include "support.hpp"

namespace watchdog::lint::test {
namespace {

TEST(Builds, DebugAndReleaseGiveTheSameFindings) {
  const Project project;
  const std::string file = SOURCE_DIR "/tests/analyzer/cases/launches/debug_checks.cu";
  const Strings plain = project.lint_json({file}).findings();
  EXPECT_THAT(plain, testing::Contains(testing::EndsWith("debug-only-check")));
  EXPECT_EQ(project.lint_json({file, "--", "-DNDEBUG"}).findings(), plain);
  EXPECT_EQ(project.lint_json({file, "--", "-D_DEBUG", "-DDEBUG"}).findings(), plain);
}

}  // namespace
}  // namespace watchdog::lint::test
