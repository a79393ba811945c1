# Tests that were there before the guard.
include(GoogleTest)
add_executable(discovered IMPORTED)
set_target_properties(discovered PROPERTIES IMPORTED_LOCATION "$ENV{DISCOVERED}")
gtest_discover_tests(discovered DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

if(COMMAND discover_tests)
  discover_tests(
    COMMAND sh -c [[test "$0" = list && echo "ms $MS" || exec "$SCENARIO" "$0" sync]]
    DISCOVERY_ARGS list
    DISCOVERY_MATCH "^ms ([0-9]+)$"
    DISCOVERY_PROPERTIES ENVIRONMENT MS=90
    TEST_NAME "listed_\\1"
    TEST_ARGS "kernel:listed:\\1")
else()
  add_test(NAME listed_90 COMMAND scenario kernel:listed:90 sync)
endif()

add_test(NAME prepare COMMAND touch prepared)
add_test(NAME keeps_properties COMMAND sh -c [[test -f prepared && test "$A$B" = 12]])
set_tests_properties(prepare PROPERTIES FIXTURES_SETUP own)
set_tests_properties(keeps_properties PROPERTIES FIXTURES_REQUIRED own RESOURCE_LOCK own ENVIRONMENT A=1
                                                 ENVIRONMENT_MODIFICATION B=set:2)

watchdog_guard_tests(ALL LIMIT 100ms)

add_test(NAME will_fail COMMAND scenario kernel:quick:1 sync exit:1)
add_test(NAME will_fail_slow COMMAND scenario kernel:masked:90 sync exit:1)
add_test(NAME will_fail_crash COMMAND scenario kernel:quick:1 sync abort)
set_tests_properties(will_fail will_fail_slow will_fail_crash PROPERTIES WILL_FAIL TRUE)
add_test(NAME pattern COMMAND scenario kernel:quick:1 sync print:done exit:1)
add_test(NAME pattern_slow COMMAND scenario kernel:masked:90 sync print:done)
set_tests_properties(pattern PROPERTIES PASS_REGULAR_EXPRESSION "^done\n$")
set_tests_properties(pattern_slow PROPERTIES PASS_REGULAR_EXPRESSION done)

add_subdirectory(below)
