# A project that uses an installed WatchdogGuard. Two of its tests fail on purpose.
#
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=<prefix> && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 4.4)
project(trinomial LANGUAGES CUDA)
enable_testing()
find_package(WatchdogGuard REQUIRED)

foreach(form faulty corrected)
  add_executable(${form} ${form}.cu)
  target_compile_features(${form} PRIVATE cuda_std_17)
  target_link_libraries(${form} PRIVATE WatchdogGuard::headers)

  if(WatchdogGuard_lint_FOUND)
    watchdog_guard_lint(TARGETS ${form})
  endif()
  if(WatchdogGuard_runtime_FOUND)
    watchdog_guard_add_test(NAME ${form}_small COMMAND ${form} 2000 4000 8000)
    watchdog_guard_add_test(NAME ${form}_large COMMAND ${form} 600000)
  endif()
endforeach()
