# What `cmake --install` and CPack put where. A project that adds this tree as a subdirectory gets none of it.
include(CMakePackageConfigHelpers)
set(cmake_dir "${CMAKE_INSTALL_LIBDIR}/cmake/WatchdogGuard")
set(private_dir "${CMAKE_INSTALL_LIBDIR}/watchdog-guard")

function(install_exported target export component)
  install(TARGETS ${target} EXPORT ${export} COMPONENT ${component})
  install(EXPORT ${export} NAMESPACE WatchdogGuard:: DESTINATION "${cmake_dir}" COMPONENT ${component})
endfunction()

install_exported(watchdog-guard-headers WatchdogGuardHeadersTargets common)
install(DIRECTORY ../kernels/include/ TYPE INCLUDE COMPONENT common)
install(DIRECTORY ../cmake-module/ DESTINATION "${cmake_dir}" COMPONENT common FILES_MATCHING PATTERN *.cmake)
write_basic_package_version_file(WatchdogGuardConfigVersion.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/WatchdogGuardConfigVersion.cmake" DESTINATION "${cmake_dir}" COMPONENT common)
install(FILES ../README.md ../CHANGELOG.md TYPE DOC COMPONENT common)
install(DIRECTORY ../docs TYPE DOC COMPONENT common)
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR}" ${PROJECT_NAME} ALL /)

if(WATCHDOG_GUARD_BUILD_RUNTIME)
  install_exported(watchdog-check WatchdogGuardRuntimeTargets runtime)
  install(TARGETS watchdog-tracer LIBRARY DESTINATION "${private_dir}" COMPONENT runtime)
endif()

if(WATCHDOG_GUARD_BUILD_LINT)
  install_exported(watchdog-lint WatchdogGuardLintTargets lint)
  file(REAL_PATH "${PROJECT_BINARY_DIR}/${private_dir}/clang/include" clang_headers)
  install(DIRECTORY "${clang_headers}/" DESTINATION "${private_dir}/clang/include" COMPONENT lint)

  # Only packages bring Clang's libraries. Those look for each other in ../lib, and what they load in turn
  # inherits the program's path only if that is a DT_RPATH.
  set(library_dir "${private_dir}/lib")
  file(RELATIVE_PATH libraries_from_bin "/${CMAKE_INSTALL_BINDIR}" "/${library_dir}")
  set_target_properties(watchdog-lint PROPERTIES INSTALL_RPATH "$ORIGIN/${libraries_from_bin}"
                                                 INSTALL_RPATH_USE_LINK_PATH ON)
  target_link_options(watchdog-lint PRIVATE LINKER:--disable-new-dtags)
  install(
    CODE "set(program [==[$<TARGET_FILE:watchdog-lint>]==])
          set(library_dir [==[${library_dir}]==])
          set(doc_dir [==[${CMAKE_INSTALL_DOCDIR}]==])
          include([==[${CMAKE_CURRENT_SOURCE_DIR}/bundle_libraries.cmake]==])"
    COMPONENT libraries
    EXCLUDE_FROM_ALL)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR}" ${PROJECT_NAME} libraries /)
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME watchdog-guard)
set(CPACK_PACKAGE_FILE_NAME "watchdog-guard-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_VENDOR WatchdogGuard)
set(CPACK_PACKAGE_CONTACT WatchdogGuard)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "A linter for CUDA sources, and a CTest fixture that times each kernel.")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.36)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS g++)
include(CPack)
