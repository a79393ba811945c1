include_guard(GLOBAL)
cmake_policy(VERSION 4.4)
include("${CMAKE_CURRENT_LIST_DIR}/detail/arguments.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/detail/guards.cmake")

#[[
watchdog_guard_add_test(NAME <name> COMMAND <command> [<argument>...]
                        [LIMIT <time> | PLATFORM windows|x11|jetson] [MARGIN <percent>]
                        [SLOWDOWN <factor>] [KILL_AFTER <time>] [WORKING_DIRECTORY <directory>])

Like add_test, but the test also fails if a kernel is over the budget or cannot be timed.
Without a GPU it is Skipped.
#]]
function(watchdog_guard_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;LIMIT;PLATFORM;MARGIN;SLOWDOWN;KILL_AFTER;WORKING_DIRECTORY" COMMAND)
  _watchdog_guard_check_call(watchdog_guard_add_test WatchdogGuard::check runtime)
  if(NOT DEFINED arg_NAME OR NOT DEFINED arg_COMMAND)
    message(FATAL_ERROR "watchdog_guard_add_test: NAME and COMMAND are required")
  endif()
  _watchdog_guard_limit_options(watchdog_guard_add_test options)

  # Expanding the list would drop the command's empty arguments.
  set(command "")
  foreach(argument IN LISTS arg_COMMAND)
    string(APPEND command " [==[${argument}]==]")
  endforeach()
  cmake_language(EVAL CODE "add_test(NAME [==[${arg_NAME}]==] COMMAND ${command})")
  if(DEFINED arg_WORKING_DIRECTORY)
    set_property(TEST "${arg_NAME}" PROPERTY WORKING_DIRECTORY "${arg_WORKING_DIRECTORY}")
  endif()
  _watchdog_guard_use_fixture()
  _watchdog_guard_set_test_options("${arg_NAME}" "${options}")
endfunction()
