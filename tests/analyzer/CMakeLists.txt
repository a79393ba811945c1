add_executable(
  analyzer-tests
  cache_test.cpp
  cases_test.cpp
  command_test.cpp
  differential_test.cpp
  edit_test.cpp
  formats_test.cpp
  held_kernels_test.cpp
  rehearsal_test.cpp
  shared_heads_test.cpp
  support.cpp
  tool_test.cpp)
add_subdirectory(launches)
add_dependencies(analyzer-tests watchdog-lint)
target_include_directories(analyzer-tests PRIVATE .)
target_link_libraries(analyzer-tests PRIVATE watchdog-analyzer GTest::gmock_main)
target_compile_definitions(
  analyzer-tests PRIVATE "WATCHDOG_LINT=\"$<TARGET_FILE:watchdog-lint>\"" "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\""
                         "CACHE_DIR=\"${CMAKE_CURRENT_BINARY_DIR}/cache\"")
gtest_discover_tests(analyzer-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES LABELS lint)

find_program(WATCHDOG_GUARD_NEOVIM nvim)
add_test(NAME Editor.Neovim COMMAND "${WATCHDOG_GUARD_NEOVIM}" --headless --clean -n -c "luafile editor_test.lua"
         WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(
  Editor.Neovim PROPERTIES ENVIRONMENT "WATCHDOG_LINT=$<TARGET_FILE:watchdog-lint>" LABELS lint TIMEOUT 300
                           DISABLED $<NOT:$<BOOL:${WATCHDOG_GUARD_NEOVIM}>>)

add_executable(peer-database benchmarks/peer_database.cpp)
target_link_libraries(peer-database PRIVATE watchdog-analyzer)
