add_executable(analyzer-tests cases_test.cpp command_test.cpp differential_test.cpp support.cpp tool_test.cpp)
add_subdirectory(launches)
add_dependencies(analyzer-tests watchdog-lint)
target_include_directories(analyzer-tests PRIVATE .)
target_link_libraries(analyzer-tests PRIVATE watchdog-analyzer GTest::gmock_main)
target_compile_definitions(
  analyzer-tests PRIVATE "WATCHDOG_LINT=\"$<TARGET_FILE:watchdog-lint>\"" "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\""
                         "CACHE_DIR=\"${CMAKE_CURRENT_BINARY_DIR}/cache\"")
gtest_discover_tests(analyzer-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES LABELS lint)

add_executable(peer-database benchmarks/peer_database.cpp)
target_link_libraries(peer-database PRIVATE watchdog-analyzer)
