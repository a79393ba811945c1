cmake_minimum_required(VERSION 4.4)
project(guarded LANGUAGES NONE)
enable_testing()
find_package(WatchdogGuard REQUIRED COMPONENTS runtime)

add_executable(scenario IMPORTED GLOBAL)
set_target_properties(scenario PROPERTIES IMPORTED_LOCATION "$ENV{SCENARIO}")

watchdog_guard_add_test(NAME quick COMMAND scenario kernel:quick:1 sync)
watchdog_guard_add_test(NAME slow COMMAND scenario kernel:slow:90 sync LIMIT 100ms)
watchdog_guard_add_test(NAME narrow_margin COMMAND scenario kernel:slow:90 sync LIMIT 100ms MARGIN 5%)
watchdog_guard_add_test(NAME hung COMMAND scenario kernel:hung:20000 sync KILL_AFTER 200ms)
watchdog_guard_add_test(NAME weak_card COMMAND scenario kernel:weak:90 sync PLATFORM jetson SLOWDOWN 50)
watchdog_guard_add_test(NAME own_77 COMMAND scenario kernel:quick:1 sync exit:77)
watchdog_guard_add_test(
  NAME odd_arguments
  COMMAND sh -c [[test "$#<$1><$2><$3>" = '3<><a;b><"$x>' && "$SCENARIO" kernel:quick:1 sync]] sh "" "a;b" [["$x]])

watchdog_guard_tests(TESTS named named_idle LIMIT 100ms)
add_test(NAME named COMMAND scenario kernel:named:90 sync)
add_test(NAME named_idle COMMAND true)

add_subdirectory(existing)
add_subdirectory(unguarded)
