find_package(fmt REQUIRED)
find_package(CUDAToolkit REQUIRED)
include(enable_cuda.cmake)
include(test_programs.cmake)

# Optimising test code would double the time of a build, for nothing.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-O0>)

add_library(watchdog-check-test-support STATIC support/shell.cpp)
target_include_directories(watchdog-check-test-support PUBLIC .)
target_link_libraries(watchdog-check-test-support PUBLIC watchdog-check-core GTest::gmock)
target_compile_definitions(
  watchdog-check-test-support
  PRIVATE "WATCHDOG_TEST_PATH=\"$<TARGET_FILE_DIR:watchdog-check>:$<TARGET_FILE_DIR:scenario>\""
          "WATCHDOG_FAKE_GPU_DIRECTORY=\"${fake_gpu_directory}\"")
add_dependencies(watchdog-check-test-support watchdog-check scenario fake-gpu)

# Suites whose names begin with Gpu need a real one, and have it to themselves.
function(watchdog_discover_tests target)
  gtest_discover_tests(${target} TEST_FILTER "-Gpu*" NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)
  gtest_discover_tests(${target} TEST_FILTER "Gpu*" NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS gpu RESOURCE_LOCK gpu TIMEOUT 600)
endfunction()

add_executable(
  watchdog-check-tests
  calibrate_test.cpp
  forecast_test.cpp
  hang_detector_test.cpp
  real_gpu_test.cpp
  report_test.cpp
  run_test.cpp
  system_watchdog_test.cpp
  tracing_test.cpp
  verdict_test.cpp)
target_link_libraries(watchdog-check-tests PRIVATE watchdog-check-test-support watchdog-tracer-logic GTest::gmock_main)
target_compile_definitions(watchdog-check-tests PRIVATE "WATCHDOG_TEST_SOURCES=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
watchdog_discover_tests(watchdog-check-tests)

add_library(foreign-kernel OBJECT programs/foreign_kernel.cu)
set_target_properties(foreign-kernel PROPERTIES CUDA_ARCHITECTURES 75-real)
add_executable(runtime_api programs/runtime_api.cu)
target_link_libraries(runtime_api PRIVATE foreign-kernel WatchdogGuard::headers)
# A minimal toolkit has no cuBLAS.
if(TARGET CUDA::cublas)
  target_link_libraries(runtime_api PRIVATE CUDA::cublas)
  target_compile_definitions(runtime_api PRIVATE WATCHDOG_HAVE_CUBLAS)
  set_property(SOURCE real_gpu_test.cpp PROPERTY COMPILE_DEFINITIONS WATCHDOG_HAVE_CUBLAS)
endif()
add_executable(dynamic_parallelism programs/dynamic_parallelism.cu)
set_target_properties(dynamic_parallelism PROPERTIES CUDA_SEPARABLE_COMPILATION ON)

add_executable(overhead benchmarks/overhead.cu)
target_link_libraries(overhead PRIVATE WatchdogGuard::headers)
