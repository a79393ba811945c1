cmake_minimum_required(VERSION 4.4)
project(
  WatchdogGuard
  VERSION 0.1.0
  DESCRIPTION "Finds CUDA kernels that a GPU watchdog would reset"
  LANGUAGES C CXX)

include(GNUInstallDirs)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}")
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-Wall;-Wextra;-Wno-missing-field-initializers>")

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "WatchdogGuard needs GCC 16 or later, not ${CMAKE_CXX_COMPILER_VERSION} (${CMAKE_CXX_COMPILER}). Set CXX.")
endif()

# A half is built by default where its main dependency is present. Asking for it makes that required.
find_path(
  WATCHDOG_GUARD_CLANG_CMAKE_DIR ClangConfig.cmake
  HINTS ${Clang_DIR}
  PATHS /usr/lib/llvm-22
  PATH_SUFFIXES lib/cmake/clang)
find_package(CUDAToolkit QUIET)
string(COMPARE NOTEQUAL "${WATCHDOG_GUARD_CLANG_CMAKE_DIR}" WATCHDOG_GUARD_CLANG_CMAKE_DIR-NOTFOUND have_clang)
option(WATCHDOG_GUARD_BUILD_LINT "Build watchdog-lint (needs Clang 22 and Z3)" ${have_clang})
option(WATCHDOG_GUARD_BUILD_RUNTIME "Build watchdog-check (needs nvcc and CUPTI)" ${CUDAToolkit_FOUND})
option(WATCHDOG_GUARD_BUILD_TESTS "Build the tests (needs GoogleTest)" ${PROJECT_IS_TOP_LEVEL})
if(NOT WATCHDOG_GUARD_BUILD_LINT AND NOT WATCHDOG_GUARD_BUILD_RUNTIME)
  message(FATAL_ERROR "Nothing to build: watchdog-lint needs Clang 22 (set Clang_DIR) and watchdog-check "
                      "needs the CUDA toolkit (set CUDAToolkit_ROOT). ./dev build installs both.")
endif()
message(STATUS "WatchdogGuard: lint ${WATCHDOG_GUARD_BUILD_LINT}, runtime ${WATCHDOG_GUARD_BUILD_RUNTIME}")

add_subdirectory(kernels)
if(WATCHDOG_GUARD_BUILD_LINT)
  add_subdirectory(analyzer)
endif()
if(WATCHDOG_GUARD_BUILD_RUNTIME)
  add_subdirectory(runtime-check)
endif()
add_subdirectory(cmake-module)
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(packaging)
endif()

if(WATCHDOG_GUARD_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
