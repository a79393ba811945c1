find_package(Clang REQUIRED CONFIG HINTS "${WATCHDOG_GUARD_CLANG_CMAKE_DIR}")
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "watchdog-lint needs Clang 22, not ${LLVM_VERSION} in ${Clang_DIR}. Set Clang_DIR.")
endif()
find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)
find_path(WATCHDOG_GUARD_Z3_INCLUDE_DIR z3.h REQUIRED)
find_library(WATCHDOG_GUARD_Z3_LIBRARY z3 REQUIRED)

# The preludes and the rules' pages are built into the program.
file(GLOB embedded CONFIGURE_DEPENDS parse/prelude/*.h "${PROJECT_SOURCE_DIR}/docs/rules/*.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${embedded})
set(embedded_files "")
foreach(file IN LISTS embedded)
  cmake_path(GET file FILENAME name)
  file(READ "${file}" content)
  string(APPEND embedded_files "  if (name == \"${name}\") return R\"embedded(${content})embedded\";\n")
endforeach()
configure_file(model/embedded.cpp.in embedded.cpp @ONLY)

add_library(
  watchdog-analyzer STATIC
  "${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp"
  cache/disk_cache.cpp
  cache/results.cpp
  cache/snapshot.cpp
  command/database.cpp
  command/host_compiler.cpp
  command/options.cpp
  command/toolkit.cpp
  command/translate.cpp
  lsp/server.cpp
  lsp/view.cpp
  lsp/workspace.cpp
  model/files.cpp
  model/paths.cpp
  parse/amendments.cpp
  parse/arch_dependence.cpp
  parse/source_repair.cpp
  parse/compiler.cpp
  parse/early_pass.cpp
  parse/error_log.cpp
  parse/execution_space.cpp
  parse/functions.cpp
  parse/head_text.cpp
  parse/heads.cpp
  parse/held_kernels.cpp
  parse/isolation.cpp
  parse/kernel_context.cpp
  parse/legacy.cpp
  parse/observer.cpp
  parse/pass.cpp
  parse/precompile.cpp
  parse/precompile_head.cpp
  parse/preambles.cpp
  parse/read_unit.cpp
  parse/source_files.cpp
  parse/source_map.cpp
  parse/visibility.cpp
  project/analysis.cpp
  project/include_graph.cpp
  project/rehearsal.cpp
  project/report_builder.cpp
  project/selection.cpp
  project/settings_file.cpp
  project/shared_heads.cpp
  project/unit_reader.cpp
  report/baseline.cpp
  report/gitlab.cpp
  report/identity.cpp
  report/json.cpp
  report/sarif.cpp
  report/source_lines.cpp
  report/suppressions.cpp
  report/text.cpp)
add_subdirectory(launches)
add_subdirectory(loops)
target_include_directories(watchdog-analyzer PUBLIC .)
target_include_directories(watchdog-analyzer SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS}
                                                           "${WATCHDOG_GUARD_Z3_INCLUDE_DIR}")
# GCC's optimizer raises this inside Clang's lazily loaded pointers.
set_property(SOURCE launches/survey.cpp PROPERTY COMPILE_OPTIONS -Wno-nonnull)
target_link_libraries(watchdog-analyzer PUBLIC clang-cpp LLVM "${WATCHDOG_GUARD_Z3_LIBRARY}" Threads::Threads)

# The program finds Clang's headers and our own by their place in the tree, which is the same when built and
# when installed.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY "${CMAKE_INSTALL_FULL_BINDIR}" OUTPUT_VARIABLE lib_from_bin)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY "${CMAKE_INSTALL_FULL_BINDIR}"
           OUTPUT_VARIABLE include_from_bin)
set(resources_from_bin "${lib_from_bin}/watchdog-guard/clang")
set_property(
  SOURCE parse/compiler.cpp
  PROPERTY COMPILE_DEFINITIONS "WATCHDOG_CLANG_RESOURCES_FROM_PROGRAM=\"${resources_from_bin}\""
           "WATCHDOG_INCLUDE_FROM_PROGRAM=\"${include_from_bin}\"")
file(MAKE_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${resources_from_bin}")
file(CREATE_LINK "${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include"
     "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${resources_from_bin}/include" SYMBOLIC)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/kernels/include" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${include_from_bin}" SYMBOLIC)

add_executable(watchdog-lint tool/command_line.cpp tool/main.cpp)
add_executable(WatchdogGuard::lint ALIAS watchdog-lint)
target_link_libraries(watchdog-lint PRIVATE watchdog-analyzer CLI11::CLI11)
set_property(SOURCE lsp/server.cpp report/sarif.cpp tool/command_line.cpp PROPERTY COMPILE_DEFINITIONS
             "WATCHDOG_VERSION=\"${PROJECT_VERSION}\"")
set_target_properties(watchdog-lint PROPERTIES EXPORT_NAME lint)
