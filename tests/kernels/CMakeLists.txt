include(../runtime-check/enable_cuda.cmake)

add_executable(header-tests headers_test.cu)
target_link_libraries(header-tests PRIVATE WatchdogGuard::headers GTest::gtest_main)
watchdog_discover_tests(header-tests)

add_executable(slices-benchmark slices_benchmark.cu)
target_link_libraries(slices-benchmark PRIVATE WatchdogGuard::headers)
