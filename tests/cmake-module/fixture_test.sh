#!/usr/bin/env bash
# The CTest fixture and the functions that guard tests, on the fake GPU. The argument names the case.
# shellcheck source=tests/cmake-module/common.sh
source "$(dirname "$0")/common.sh"
export LD_LIBRARY_PATH=$FAKE_GPU

verdicts() {
  need_generator "$1"
  succeeds configure projects/guarded -G "$1"
  fails run_ctest -j8
  result Passed WatchdogGuard.setup quick narrow_margin odd_arguments unguarded Found.Quick keeps_properties \
    will_fail pattern alone_1 alone_2 alone_3 old_signature
  result Failed slow hung weak_card own_77 named named_idle listed_90 Found.Slow WatchdogGuard.report
  result '(Exception|Subprocess)' will_fail_slow will_fail_crash pattern_slow
  shows 'slow with grid 1 took 90 ms, over the budget of 80 ms' 'hung with grid 1 was still running' \
    'pattern_slow: masked with grid 1 took' '<CTestMeasurement'
  succeeds grep -c Found.Slow build/WatchdogGuard/report.{json,xml,html}
}

no_stale_result() {
  succeeds configure projects/guarded
  fails run_ctest -R '^slow$' -FC WatchdogGuard
  succeeds run_ctest -R '^(quick|keeps_properties)$'
  result Passed WatchdogGuard.setup prepare keeps_properties quick WatchdogGuard.report
  fails grep '"slow"' build/WatchdogGuard/report.json
  fails run_ctest -R '^slow$'
  succeeds run_ctest -R '^quick$' -FS WatchdogGuard
  fails "$CTEST" --test-dir build/existing -R Found.Slow
  result Failed Found.Slow WatchdogGuard.report

  # A test that CTest kills must not count as measured.
  succeeds "$CMAKE" -E rm -rf build
  # shellcheck disable=SC2016  # CMake expands it.
  succeeds configure projects/call -DCALL='watchdog_guard_add_test(NAME t COMMAND $ENV{SCENARIO} sleep:20000)'
  fails run_ctest --timeout 2
  shows 'the run did not reach its end'
}

without_gpu() {
  export FAKE_GPU_COUNT=0
  succeeds configure projects/guarded
  succeeds run_ctest -R '^(quick|slow|named_idle|keeps_properties|will_fail)$'
  result Skipped WatchdogGuard.setup quick slow WatchdogGuard.report
  result Passed named_idle keeps_properties will_fail
  WATCHDOG_GUARD_REQUIRE_GPU=1 fails run_ctest -R '^quick$'
  succeeds configure projects/guarded -DWATCHDOG_GUARD_REQUIRE_GPU=ON
  fails run_ctest -R '^quick$'
  shows 'WATCHDOG_GUARD_REQUIRE_GPU is set, but'
}

setup() {
  succeeds configure projects/guarded
  FAKE_GPU_ARMED=1 FAKE_GPU_RESET_MS=100 fails run_ctest -R '^quick$'
  shows 's on Fake GPU 0 did not survive'
  FAKE_GPU_ARMED=1 fails run_ctest -R '^quick$'
  shows 'reset less than a minute ago'
  rm state/last-reset
  succeeds "$CMAKE_PREFIX_PATH/bin/watchdog-check" calibrate --emulate 200ms
  FAKE_CUPTI_PERCENT=90 fails run_ctest -R '^quick$'
  shows 'was timed as'
  succeeds run_ctest -R '^quick$' -V
  shows 'Confirmed: ' 'limit .* with an emulated watchdog'
  succeeds run_ctest -R '^quick$' -V
  shows 'Confirmed earlier: '
}

wrong_arguments() {
  refuses 'watchdog_guard_add_test(NAME t LIMT 2s COMMAND true)' 'unknown arguments: LIMT 2s'
  refuses 'watchdog_guard_add_test(NAME t)' 'NAME and COMMAND are required'
  refuses 'watchdog_guard_add_test(NAME t COMMAND true LIMIT)' 'LIMIT needs a value'
  refuses 'watchdog_guard_add_test(NAME t COMMAND true LIMIT 2)' "LIMIT is '2', but must be a time"
  refuses 'watchdog_guard_add_test(NAME t COMMAND true LIMIT 2s PLATFORM x11)' 'not both'
  refuses 'watchdog_guard_tests(ALL MARGIN 100%)' 'below 100%'
  refuses 'watchdog_guard_tests()' 'either ALL or TESTS'
  refuses 'watchdog_guard_tests(TESTS typo)' "no test 'typo'"
  refuses 'find_package(WatchdogGuard REQUIRED COMPONENTS gui)' "no component 'gui'"
  refuses 'find_package(WatchdogGuard 9 REQUIRED)' 'compatible with requested version'

  # Where tests are discovered, only ctest can tell that a name is wrong.
  touch none.cmake
  echo "set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES [[$PWD/none.cmake]])" >discover.cmake
  succeeds configure projects/call -DCMAKE_PROJECT_INCLUDE="$PWD/discover.cmake" -DCALL='watchdog_guard_tests(TESTS typo)'
  fails run_ctest
  result 'Not Run' typo_NOT_FOUND
}

"$@"
