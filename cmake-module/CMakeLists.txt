include(CMakePackageConfigHelpers)

# A project that adds this tree with add_subdirectory or FetchContent gets the same functions.
set(functions watchdog_guard_add_test.cmake watchdog_guard_lint.cmake watchdog_guard_tests.cmake)
foreach(file IN LISTS functions)
  include("${CMAKE_CURRENT_SOURCE_DIR}/${file}")
endforeach()

write_basic_package_version_file(WatchdogGuardConfigVersion.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(
  FILES WatchdogGuardConfig.cmake "${CMAKE_CURRENT_BINARY_DIR}/WatchdogGuardConfigVersion.cmake" ${functions}
  DESTINATION "${WATCHDOG_GUARD_INSTALL_CMAKEDIR}"
  COMPONENT common)
install(
  DIRECTORY detail
  DESTINATION "${WATCHDOG_GUARD_INSTALL_CMAKEDIR}"
  COMPONENT common)
