#include <iostream>

#include "commands/commands.hpp"
#include "report/formats.hpp"

namespace watchdog::check {

int run(const RunOptions& options) {
  const GuardedRun result = run_guarded(options);
  std::cerr << text_report({result.run});
  return result.exit_code();
}

}  // namespace watchdog::check
