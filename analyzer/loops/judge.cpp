#include "loops/judge.hpp"
namespace watchdog::lint {
std::optional<clang::SourceLocation> judge_loops(const ParsedUnit&, const Settings&, std::vector<LoopFact>&) {
  return {};
}
}  // namespace watchdog::lint
