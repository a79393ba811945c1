#!/usr/bin/env bash
# watchdog_guard_lint. The argument names the case.
# shellcheck source=tests/cmake-module/common.sh
source "$(dirname "$0")/common.sh"

sources_and_flags() {
  need_nvcc
  need_generator "$1"
  succeeds configure projects/linted -G "$1"
  succeeds "$CMAKE" --build build --verbose
  shows 'watchdog-lint.* -p .*launch.cu'
  fails "$CMAKE" --build build --target watchdog-lint-unchecked
  shows 'made.cu:4:.*watchdog-unchecked-launch' 'late.cu:4:.*watchdog-unchecked-launch'
  lacks old.cu

  fails run_ctest -E adopted
  result Passed watchdog-lint-checked
  result Failed watchdog-lint-unchecked
  succeeds run_ctest -R adopted -N -V
  shows '"--baseline" "/.*/linted/baseline.json" "/.*/build/old.cu"'
}

wrong_arguments() {
  refuses 'watchdog_guard_lint(app)' 'unknown arguments: app'
  refuses 'watchdog_guard_lint(ALL)' 'TARGETS is required'
  refuses 'watchdog_guard_lint(TARGETS typo)' "'typo' is not a target"
  refuses 'watchdog_guard_lint(TARGETS WatchdogGuard::headers)' 'compiles no sources'
}

"$@"
