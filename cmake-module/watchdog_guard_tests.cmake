include_guard(GLOBAL)
cmake_policy(VERSION 4.4)
include("${CMAKE_CURRENT_LIST_DIR}/detail/arguments.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/detail/guards.cmake")

#[[
watchdog_guard_tests(ALL | TESTS <name>...
                     [LIMIT <time> | PLATFORM windows|x11|jetson] [MARGIN <percent>]
                     [SLOWDOWN <factor>] [KILL_AFTER <time>])

Guards tests that are declared elsewhere, before or after this call, discovered ones included.
ALL means those of this directory and below, which need not launch a kernel. TESTS names tests of this
directory, which must. Without a GPU they all run as if they were not guarded.
#]]
function(watchdog_guard_tests)
  cmake_parse_arguments(PARSE_ARGV 0 arg ALL "LIMIT;PLATFORM;MARGIN;SLOWDOWN;KILL_AFTER" TESTS)
  _watchdog_guard_check_call(watchdog_guard_tests WatchdogGuard::check runtime)
  if((arg_ALL AND DEFINED arg_TESTS) OR (NOT arg_ALL AND NOT DEFINED arg_TESTS))
    message(FATAL_ERROR "watchdog_guard_tests: give either ALL or TESTS")
  endif()
  _watchdog_guard_limit_options(watchdog_guard_tests options)
  list(APPEND options --existing)

  _watchdog_guard_use_fixture()
  if(arg_ALL)
    set_property(DIRECTORY PROPERTY _WATCHDOG_GUARD_ALL ${options} --allow-no-kernels)
  endif()
  foreach(name IN LISTS arg_TESTS)
    set_property(DIRECTORY APPEND PROPERTY _WATCHDOG_GUARD_NAMED_TESTS "${name}")
    _watchdog_guard_set_test_options("${name}" "${options}")
  endforeach()
endfunction()
