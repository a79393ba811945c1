# Read by ctest, not by cmake. It stands in front of ctest's add_test and set_tests_properties, whose
# originals get a leading underscore, so it sees every test, however that was declared or discovered.
if(COMMAND _watchdog_guard_enter)
  return()
endif()
cmake_policy(VERSION 4.4)

function(_watchdog_guard_enter binary_directory all_options)
  set(_watchdog_guard_directory "${binary_directory}" PARENT_SCOPE)
  set(_watchdog_guard_all_options "${all_options}" PARENT_SCOPE)
endfunction()

# Names a test in properties and in the file of its report, whatever characters its own name has.
function(_watchdog_guard_id name result)
  string(MD5 id "${_watchdog_guard_directory}/${name}")
  set(${result} ${id} PARENT_SCOPE)
endfunction()

function(_watchdog_guard_test name options)
  _watchdog_guard_id("${name}" id)
  set(_watchdog_guard_options_${id} "${options}" PARENT_SCOPE)
endfunction()

# A misspelt name must not leave its test unguarded in silence. It becomes a test that cannot run.
function(_watchdog_guard_require_test name)
  _watchdog_guard_id("${name}" id)
  get_property(guarded GLOBAL PROPERTY _watchdog_guard_guarded_${id})
  if(NOT guarded)
    _add_test("${name}_NOT_FOUND" "watchdog_guard_tests names a test that does not exist")
  endif()
endfunction()

function(_watchdog_guard_add_fixture)
  get_property(added GLOBAL PROPERTY _watchdog_guard_fixture_added)
  if(added)
    return()
  endif()
  set_property(GLOBAL PROPERTY _watchdog_guard_fixture_added TRUE)
  set(require "")
  if(_watchdog_guard_require_gpu OR "$ENV{WATCHDOG_GUARD_REQUIRE_GPU}")
    set(require --require-gpu)
  endif()
  _add_test(WatchdogGuard.setup "${_watchdog_guard_program}" fixture-setup "${_watchdog_guard_fixture_directory}" ${require})
  _add_test(WatchdogGuard.report "${_watchdog_guard_program}" fixture-report "${_watchdog_guard_fixture_directory}")
  _set_tests_properties(WatchdogGuard.setup PROPERTIES FIXTURES_SETUP WatchdogGuard SKIP_RETURN_CODE 77 TIMEOUT 600)
  _set_tests_properties(WatchdogGuard.report PROPERTIES FIXTURES_CLEANUP WatchdogGuard SKIP_RETURN_CODE 77)
endfunction()

# Code that passes on the caller's arguments from index `first`. A list would lose empty ones and split others.
function(_watchdog_guard_forward first count result)
  set(code "")
  while(first LESS count)
    string(APPEND code " \"\${ARGV${first}}\"")
    math(EXPR first "${first} + 1")
  endwhile()
  set(${result} "${code}" PARENT_SCOPE)
endfunction()

function(add_test name program)
  _watchdog_guard_id("${name}" id)
  set(options "${_watchdog_guard_all_options}")
  if(DEFINED _watchdog_guard_options_${id})
    set(options "${_watchdog_guard_options_${id}}")
  endif()
  _watchdog_guard_forward(2 ${ARGC} arguments)
  # CMake's placeholders for a test that cannot run mean something to ctest only as they are.
  if(options STREQUAL "OFF" OR program MATCHES "(^NOT_AVAILABLE|_NOT_BUILT)$")
    cmake_language(EVAL CODE "_add_test(\"\${name}\" \"\${program}\" ${arguments})")
    return()
  endif()

  # ctest looks for a program in these places too, before the PATH.
  find_program(
    _watchdog_guard_local "${program}"
    PATHS "${_watchdog_guard_directory}" "${_watchdog_guard_directory}/${CTEST_CONFIGURATION_TYPE}"
    NO_DEFAULT_PATH NO_CACHE)
  if(_watchdog_guard_local AND NOT IS_ABSOLUTE "${program}")
    set(program "${_watchdog_guard_local}")
  endif()

  _watchdog_guard_add_fixture()
  set(wrapper [["${_watchdog_guard_program}" fixture-test "${_watchdog_guard_fixture_directory}" ${id} ${options}]])
  cmake_language(EVAL CODE "_add_test(\"\${name}\" ${wrapper} \"--name=\${name}\" -- \"\${program}\" ${arguments})")
  set_property(GLOBAL PROPERTY _watchdog_guard_guarded_${id} TRUE)
  # In ctest these properties add to what the test has or gets later.
  _set_tests_properties("${name}" PROPERTIES FIXTURES_REQUIRED WatchdogGuard RESOURCE_LOCK WatchdogGuard)
  if(NOT "--existing" IN_LIST options)
    _set_tests_properties("${name}" PROPERTIES SKIP_REGULAR_EXPRESSION "watchdog-check: skipped: no GPU")
  endif()
endfunction()

function(set_tests_properties)
  _watchdog_guard_forward(0 ${ARGC} arguments)
  cmake_language(EVAL CODE "_set_tests_properties(${arguments})")
  if(ARGV MATCHES ";(WILL_FAIL|PASS_REGULAR_EXPRESSION);")
    _watchdog_guard_id("${ARGV0}" id)
    get_property(guarded GLOBAL PROPERTY _watchdog_guard_guarded_${id})
    if(guarded)
      _set_tests_properties("${ARGV0}" PROPERTIES ENVIRONMENT_MODIFICATION WATCHDOG_GUARD_EXIT_CODE_OVERRULED=set:1)
    endif()
  endif()
endfunction()

if(COMMAND discover_tests)
  include("${CMAKE_CURRENT_LIST_DIR}/ctest_discovery.cmake")
endif()
