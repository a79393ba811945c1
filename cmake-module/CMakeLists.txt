# A project that adds this tree with add_subdirectory or FetchContent gets the same functions.
include("${CMAKE_CURRENT_SOURCE_DIR}/watchdog_guard_add_test.cmake")
include("${CMAKE_CURRENT_SOURCE_DIR}/watchdog_guard_lint.cmake")
include("${CMAKE_CURRENT_SOURCE_DIR}/watchdog_guard_tests.cmake")
