# The targets, apart from how their dependencies are found: the cross build for Windows has only headers.
# Takes cuda_includes and cupti_path.
set(here "${CMAKE_CURRENT_LIST_DIR}")
function(watchdog_check_sources target)
  list(TRANSFORM ARGN PREPEND "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/")
  target_sources(${target} PRIVATE ${ARGN})
endfunction()

if(WIN32)
  set(system windows)
else()
  set(system linux)
endif()

# What the tracer and the program share.
add_library(watchdog-check-common STATIC)
watchdog_check_sources(
  watchdog-check-common
  common/driver.cpp
  common/files.cpp
  common/json_file.cpp
  common/measurements.cpp
  platform/${system}.cpp
  platform/${system}_process.cpp)
target_include_directories(watchdog-check-common PUBLIC "${here}" "${here}/../kernels")
target_include_directories(watchdog-check-common SYSTEM PUBLIC ${cuda_includes})
target_link_libraries(watchdog-check-common PUBLIC nlohmann_json::nlohmann_json Boost::headers Threads::Threads
                                                   ${CMAKE_DL_LIBS} $<$<PLATFORM_ID:Windows>:version>)
target_compile_definitions(watchdog-check-common PUBLIC $<$<PLATFORM_ID:Windows>:NOMINMAX>)

# Most CUPTI releases bring a longer kernel record, under a new name.
find_file(cupti_header cupti_activity.h PATHS ${cuda_includes} NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED)
file(READ "${cupti_header}" declarations)
string(REGEX MATCHALL "CUpti_ActivityKernel[0-9]+" kernel_records "${declarations}")
list(SORT kernel_records COMPARE NATURAL)
list(GET kernel_records -1 kernel_record)
target_compile_definitions(watchdog-check-common INTERFACE "WATCHDOG_KERNEL_RECORD=${kernel_record}")

add_library(watchdog-tracer-logic STATIC)
watchdog_check_sources(
  watchdog-tracer-logic
  tracer/api_calls.cpp
  tracer/cupti_library.cpp
  tracer/graph_traits.cpp
  tracer/hang_detector.cpp
  tracer/kernel_records.cpp
  tracer/monitor.cpp
  tracer/outbox.cpp
  tracer/stream_marks.cpp
  tracer/tracer.cpp)
target_link_libraries(watchdog-tracer-logic PUBLIC watchdog-check-common)
target_compile_definitions(watchdog-tracer-logic PRIVATE "WATCHDOG_CUPTI_PATH=\"${cupti_path}\"")

add_library(watchdog-tracer MODULE "${here}/tracer/injection.cpp")
target_link_libraries(watchdog-tracer PRIVATE watchdog-tracer-logic)
# It enters programs that bring another C++ library, so it carries its own and exports only its entry point.
target_link_options(watchdog-tracer PRIVATE
                    "$<$<PLATFORM_ID:Linux>:-static-libstdc++;LINKER:--version-script=${here}/tracer/exports.map,-z,nodelete>")
set_target_properties(watchdog-check-common watchdog-tracer-logic PROPERTIES POSITION_INDEPENDENT_CODE ON)

# The program finds the tracer by its place in the tree, which is the same when built and when installed.
set(tracer_directory "${CMAKE_INSTALL_LIBDIR}/watchdog-guard")
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY "${CMAKE_INSTALL_FULL_BINDIR}" OUTPUT_VARIABLE lib_from_bin)
set_target_properties(watchdog-tracer PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                                                 "$<1:${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${lib_from_bin}/watchdog-guard>")

add_library(watchdog-check-core STATIC)
watchdog_check_sources(
  watchdog-check-core
  commands/calibrate.cpp
  commands/fixture.cpp
  commands/probe.cpp
  commands/report.cpp
  commands/run.cpp
  limits/calibration_store.cpp
  limits/limit.cpp
  limits/quantities.cpp
  limits/reset_guard.cpp
  limits/system_watchdog.cpp
  report/ctest.cpp
  report/forecast.cpp
  report/html.cpp
  report/json.cpp
  report/junit.cpp
  report/report.cpp
  report/text.cpp
  run/guarded_run.cpp
  run/supervisor.cpp
  run/timing_process.cpp
  run/verdict.cpp)
target_link_libraries(watchdog-check-core PUBLIC watchdog-check-common fmt::fmt-header-only)
set_property(
  SOURCE "${here}/run/supervisor.cpp"
  PROPERTY COMPILE_DEFINITIONS
           "WATCHDOG_TRACER_FROM_PROGRAM=\"${lib_from_bin}/watchdog-guard/$<TARGET_FILE_NAME:watchdog-tracer>\"")

add_executable(watchdog-check "${here}/main.cpp")
add_executable(WatchdogGuard::check ALIAS watchdog-check)
target_link_libraries(watchdog-check PRIVATE watchdog-check-core CLI11::CLI11)
target_compile_definitions(watchdog-check PRIVATE "WATCHDOG_GUARD_VERSION=\"${PROJECT_VERSION}\"")
set_target_properties(watchdog-check PROPERTIES EXPORT_NAME check RUNTIME_OUTPUT_DIRECTORY
                                                                  "$<1:${CMAKE_RUNTIME_OUTPUT_DIRECTORY}>")
add_dependencies(watchdog-check watchdog-tracer)
