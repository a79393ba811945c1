// How --fix replaces a file.
#include "fix/apply.hpp"

#include <gmock/gmock.h>

#include "fix/layout.hpp"
#include "support.hpp"

namespace watchdog::lint::test {
namespace {

using testing::HasSubstr;
namespace fs = std::filesystem;

class Apply : public testing::Test, public Project {
 protected:
  Apply() { write(name, "ac"); }

  /// Inserts "b" in a file that was parsed as "ac".
  bool apply() {
    const Finding finding{
        .location = {path(name), 1, 1}, .fix = {{1, "b"}}, .fix_fingerprint = fingerprint("ac")};
    llvm::raw_string_ostream out(log);
    return apply_fixes({finding, finding}, out);
  }

  const std::string name = "with space/a.cu";
  std::string log;
};

TEST_F(Apply, KeepsTheModeAndLeavesNothingBehind) {
  const fs::perms mode = fs::perms::owner_all | fs::perms::group_read;
  fs::permissions(path(name), mode);
  EXPECT_TRUE(apply());
  EXPECT_EQ(read(name), "abc");
  EXPECT_EQ(fs::status(path(name)).permissions(), mode);
  EXPECT_EQ(std::distance(fs::directory_iterator(path("with space")), {}), 1);
}

TEST_F(Apply, LeavesAFileThatHasChanged) {
  write(name, "xy");
  EXPECT_FALSE(apply());
  EXPECT_EQ(read(name), "xy");
  EXPECT_THAT(log, HasSubstr("changed since it was read"));
}

TEST_F(Apply, LeavesAReadOnlyFile) {
  fs::permissions(path(name), fs::perms::owner_read);
  EXPECT_FALSE(apply());
  EXPECT_EQ(read(name), "ac");
  EXPECT_THAT(log, HasSubstr("read-only"));
}

TEST_F(Apply, LeavesAFileWithHardLinks) {
  fs::create_hard_link(path(name), path("twin.cu"));
  EXPECT_FALSE(apply());
  EXPECT_THAT(log, HasSubstr("hard links"));
}

TEST_F(Apply, WritesThroughASymbolicLink) {
  write(name, "__global__ void k() {}\nvoid f() { k<<<1, 1>>>(); }\n");
  fs::create_symlink(name, path("link.cu"));
  EXPECT_EQ(lint({"--fix", "link.cu"}).exit_code, 0);
  EXPECT_TRUE(fs::is_symlink(path("link.cu")));
  EXPECT_THAT(read(name), HasSubstr("WATCHDOG_GUARD_CHECK_LAUNCH();"));
}

}  // namespace
}  // namespace watchdog::lint::test
