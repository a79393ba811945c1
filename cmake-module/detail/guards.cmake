# Records which tests are guarded, and passes that on to ctest.
#
# CMake cannot change the command of a test that exists, and discovered tests do not exist until ctest runs.
# So each directory gets a script that ctest reads before its tests, and ctest_hooks.cmake does the wrapping.
include_guard(GLOBAL)
cmake_policy(VERSION 4.4)

# Adds a line to the script of the current directory.
function(_watchdog_guard_tell_ctest line)
  set_property(DIRECTORY APPEND_STRING PROPERTY _WATCHDOG_GUARD_SCRIPT "${line}\n")
endfunction()

# `options` are those of `watchdog-check fixture-test`, or OFF for a test that ALL must leave alone.
function(_watchdog_guard_set_test_options name options)
  _watchdog_guard_tell_ctest("_watchdog_guard_test([==[${name}]==] [==[${options}]==])")
endfunction()

function(_watchdog_guard_use_fixture)
  get_property(in_use GLOBAL PROPERTY _WATCHDOG_GUARD_FIXTURE)
  if(in_use)
    return()
  endif()
  set_property(GLOBAL PROPERTY _WATCHDOG_GUARD_FIXTURE TRUE)
  file(
    GENERATE
    OUTPUT "${CMAKE_BINARY_DIR}/CMakeFiles/watchdog_guard_fixture.cmake"
    CONTENT "set(_watchdog_guard_program [==[$<TARGET_FILE:WatchdogGuard::check>]==])
set(_watchdog_guard_fixture_directory [==[${CMAKE_BINARY_DIR}/WatchdogGuard]==])
set(_watchdog_guard_cmake [==[${CMAKE_COMMAND}]==])
set(_watchdog_guard_require_gpu $<BOOL:${WATCHDOG_GUARD_REQUIRE_GPU}>)
include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ctest_hooks.cmake]==])
")
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _watchdog_guard_write_scripts "${CMAKE_SOURCE_DIR}" OFF)
endfunction()

# For `directory` and those below. `all_options` comes from watchdog_guard_tests(ALL) above, or is OFF.
function(_watchdog_guard_write_scripts directory all_options)
  get_directory_property(own_options DIRECTORY "${directory}" _WATCHDOG_GUARD_ALL)
  if(own_options)
    set(all_options "${own_options}")
  endif()
  get_directory_property(binary_directory DIRECTORY "${directory}" BINARY_DIR)
  get_directory_property(lines DIRECTORY "${directory}" _WATCHDOG_GUARD_SCRIPT)
  set(stem "${binary_directory}/CMakeFiles/watchdog_guard")
  file(WRITE "${stem}_enter.cmake"
       "include([==[${CMAKE_BINARY_DIR}/CMakeFiles/watchdog_guard_fixture.cmake]==])\n"
       "_watchdog_guard_enter([==[${binary_directory}]==] [==[${all_options}]==])\n" "${lines}")

  # A name that is no test by now can only be a discovered one, which ctest has to check.
  get_directory_property(includes DIRECTORY "${directory}" TEST_INCLUDE_FILES)
  get_directory_property(tests DIRECTORY "${directory}" TESTS)
  get_directory_property(named DIRECTORY "${directory}" _WATCHDOG_GUARD_NAMED_TESTS)
  set(checks "")
  foreach(name IN LISTS named)
    if(name IN_LIST tests)
      continue()
    elseif(NOT includes)
      message(FATAL_ERROR "watchdog_guard_tests: there is no test '${name}' in ${directory}")
    endif()
    string(APPEND checks "_watchdog_guard_require_test([==[${name}]==])\n")
  endforeach()
  file(WRITE "${stem}_check.cmake" "${checks}")
  set_property(DIRECTORY "${directory}" PROPERTY TEST_INCLUDE_FILES "${stem}_enter.cmake" ${includes} "${stem}_check.cmake")

  get_directory_property(subdirectories DIRECTORY "${directory}" SUBDIRECTORIES)
  foreach(subdirectory IN LISTS subdirectories)
    _watchdog_guard_write_scripts("${subdirectory}" "${all_options}")
  endforeach()
endfunction()
