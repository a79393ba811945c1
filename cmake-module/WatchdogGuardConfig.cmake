# find_package(WatchdogGuard [COMPONENTS lint runtime])
#
# Either component may be installed without the other. WatchdogGuard_<component>_FOUND tells which are.
if(CMAKE_VERSION VERSION_LESS 4.4)
  set(WatchdogGuard_FOUND FALSE)
  set(WatchdogGuard_NOT_FOUND_MESSAGE "WatchdogGuard needs CMake 4.4 or newer.")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/WatchdogGuardHeadersTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/WatchdogGuardLintTargets.cmake" OPTIONAL)
include("${CMAKE_CURRENT_LIST_DIR}/WatchdogGuardRuntimeTargets.cmake" OPTIONAL)
set(WatchdogGuard_lint_FOUND FALSE)
set(WatchdogGuard_runtime_FOUND FALSE)
if(TARGET WatchdogGuard::lint)
  set(WatchdogGuard_lint_FOUND TRUE)
endif()
if(TARGET WatchdogGuard::check)
  set(WatchdogGuard_runtime_FOUND TRUE)
endif()

foreach(_watchdog_guard_component IN LISTS WatchdogGuard_FIND_COMPONENTS)
  if(WatchdogGuard_FIND_REQUIRED_${_watchdog_guard_component} AND NOT WatchdogGuard_${_watchdog_guard_component}_FOUND)
    set(WatchdogGuard_FOUND FALSE)
    set(WatchdogGuard_NOT_FOUND_MESSAGE
        "This installation has no component '${_watchdog_guard_component}'. The components are lint and runtime.")
  endif()
endforeach()

include("${CMAKE_CURRENT_LIST_DIR}/watchdog_guard_add_test.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/watchdog_guard_lint.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/watchdog_guard_tests.cmake")
