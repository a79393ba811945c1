cmake_minimum_required(VERSION 4.4)
project(fetching LANGUAGES CXX CUDA)
enable_testing()

include(FetchContent)
FetchContent_Declare(WatchdogGuard GIT_REPOSITORY "${UPSTREAM}" GIT_TAG main)
FetchContent_MakeAvailable(WatchdogGuard)

add_library(unchecked OBJECT ../linted/launch.cu)
target_link_libraries(unchecked PRIVATE WatchdogGuard::headers)
watchdog_guard_lint(TARGETS unchecked)

add_executable(host main.cpp)
watchdog_guard_add_test(NAME guarded COMMAND host)
