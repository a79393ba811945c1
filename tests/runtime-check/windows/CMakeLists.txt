# Cross-compiles the runtime half with MinGW, and tests it under Wine. .ci/windows runs it.
#
# No library of Linux is linked: every dependency but GoogleTest is used as headers alone.
cmake_minimum_required(VERSION 4.4)
project(WatchdogGuardOnWindows VERSION 0 LANGUAGES C CXX)
include(GNUInstallDirs)
enable_testing()

set(CUDA_INCLUDE_DIR "" CACHE PATH "The folder of cuda.h and cupti.h")
set(HOST_INCLUDE_DIR /usr/include CACHE PATH "The folder of boost/, CLI/, fmt/ and nlohmann/")
set(GOOGLETEST_SOURCE_DIR /usr/src/googletest CACHE PATH "GoogleTest's sources")

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
# As C++23, MinGW 12 defines type_info::operator== both inline and in its static library.
add_link_options(-static LINKER:--allow-multiple-definition)
add_compile_options(-Wa,-mbig-obj)
find_package(Threads REQUIRED)
add_subdirectory("${GOOGLETEST_SOURCE_DIR}" googletest EXCLUDE_FROM_ALL SYSTEM)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Werror)

# Only these four folders are offered, as the rest of the host's headers would shadow MinGW's.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include")
set(folders boost CLI fmt nlohmann)
set(targets Boost::headers CLI11::CLI11 fmt::fmt-header-only nlohmann_json::nlohmann_json)
foreach(folder target IN ZIP_LISTS folders targets)
  file(CREATE_LINK "${HOST_INCLUDE_DIR}/${folder}" "${PROJECT_BINARY_DIR}/include/${folder}" SYMBOLIC)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE "${PROJECT_BINARY_DIR}/include")
endforeach()
target_compile_definitions(fmt::fmt-header-only INTERFACE FMT_HEADER_ONLY)

set(cuda_includes "${CUDA_INCLUDE_DIR}")
set(cupti_path nvcuda.dll) # The fake GPU is the driver and CUPTI in one.
include(../../../runtime-check/targets.cmake)
include(../test_programs.cmake)

add_executable(windows-tests platform_test.cpp ../verdict_test.cpp)
target_link_libraries(windows-tests PRIVATE watchdog-check-core gmock_main)
add_executable(echo_arguments echo_arguments.cpp)
target_link_libraries(echo_arguments PRIVATE watchdog-check-common)
add_test(NAME Windows COMMAND windows-tests WORKING_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
set_tests_properties(Windows PROPERTIES TIMEOUT 300)
