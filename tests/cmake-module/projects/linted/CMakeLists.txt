cmake_minimum_required(VERSION 4.4)
project(linted LANGUAGES CUDA)
enable_testing()
find_package(WatchdogGuard REQUIRED COMPONENTS lint)

add_library(checked OBJECT launch.cu)
target_compile_definitions(checked PRIVATE CHECKED)
watchdog_guard_lint(TARGETS checked ALL)

add_custom_command(OUTPUT made.cu COMMAND "${CMAKE_COMMAND}" -E copy "${PROJECT_SOURCE_DIR}/launch.cu" made.cu VERBATIM)
add_library(unchecked OBJECT EXCLUDE_FROM_ALL made.cu)
watchdog_guard_lint(TARGETS unchecked)

configure_file(launch.cu late.cu COPYONLY)
target_sources(unchecked PRIVATE "${PROJECT_BINARY_DIR}/late.cu")

configure_file(launch.cu old.cu COPYONLY)
add_library(adopted OBJECT EXCLUDE_FROM_ALL old.cu)
watchdog_guard_lint(TARGETS adopted BASELINE baseline.json)
