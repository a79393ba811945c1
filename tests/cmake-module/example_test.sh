#!/usr/bin/env bash
# kernels/examples/trinomial, built against the installed package. The argument names the case.
# shellcheck source=tests/cmake-module/common.sh
source "$(dirname "$0")/common.sh"
need_nvcc
example=../../kernels/examples/trinomial
check=$CMAKE_PREFIX_PATH/bin/watchdog-check

lint() {
  succeeds configure $example
  fails run_ctest -R watchdog-lint
  result Failed watchdog-lint-faulty
  result Passed watchdog-lint-corrected
  shows 'faulty.cu.*watchdog-unchecked-launch' 'faulty.cu.*watchdog-unbounded-loop'
}

without_gpu() {
  succeeds configure $example
  succeeds "$CMAKE" --build build
  CUDA_VISIBLE_DEVICES='' succeeds run_ctest -E watchdog-lint
  result Skipped faulty_small faulty_large corrected_small corrected_large
}

on_gpu() {
  "$check" probe | grep -Eq 'watchdog +none' || skip "needs a GPU without a watchdog"
  succeeds configure $example
  succeeds "$CMAKE" --build build
  fails run_ctest -E watchdog-lint
  result Passed faulty_small corrected_small corrected_large
  result Failed faulty_large
  shows 'price_options\(Option const\*, float\*\) with grid 600000 (took|was still running after) [0-9.]+ s' \
    "limit 2 s \(Windows' default"
  cat log
  [[ $(build/faulty 3000) == $(build/corrected 3000) ]] || fail "the two forms give different prices"

  # The forecast from the small sizes, against the size at which the kernel really crosses the budget.
  succeeds "$check" run -- build/faulty 2000 4000 8000
  forecast=$(sed -n 's/.*at about \([0-9]*\) blocks/\1/p' log)
  succeeds "$check" run -- build/faulty $((forecast * 100 / 115))
  fails "$check" run -- build/faulty $((forecast * 100 / 85))
  shows 'over the budget'
  "$check" run --limit 20s -- build/faulty "$forecast"
}

"$@"
