# libFuzzer targets for the parsers that we wrote. It needs Clang, so it is a project of its own. .ci/fuzz runs it.
cmake_minimum_required(VERSION 4.4)
project(WatchdogGuardFuzzers LANGUAGES C CXX)
enable_testing()

set(FUZZ_RUNS 20000 CACHE STRING "Inputs for each fuzzer")
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
find_package(LLVM REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(CUDAToolkit REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
add_compile_options(-O1 -g1 -Wall -Wextra -Wno-missing-field-initializers -Werror -fno-sanitize-recover=all
                    -fsanitize=fuzzer,address,undefined)
add_link_options(-fsanitize=fuzzer,address,undefined)
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS} ${CUDAToolkit_INCLUDE_DIRS})

function(add_fuzzer name half)
  list(TRANSFORM ARGN PREPEND "../../${half}/")
  add_executable(${name} ${name}.cpp ${ARGN})
  target_include_directories(${name} PRIVATE "../../${half}")
  target_link_libraries(${name} PRIVATE LLVM fmt::fmt-header-only nlohmann_json::nlohmann_json)
  add_test(NAME Fuzz.${name} COMMAND ${name} -seed=1 -runs=${FUZZ_RUNS} -max_len=1024 -timeout=10
                                     "-dict=${CMAKE_CURRENT_SOURCE_DIR}/words.dict")
endfunction()

add_fuzzer(commands analyzer command/host_compiler.cpp command/options.cpp command/toolkit.cpp command/translate.cpp
           model/files.cpp model/paths.cpp)
add_fuzzer(suppressions analyzer report/suppressions.cpp)
add_fuzzer(durations runtime-check limits/quantities.cpp)
add_fuzzer(records runtime-check common/files.cpp common/json_file.cpp common/measurements.cpp platform/linux.cpp)
