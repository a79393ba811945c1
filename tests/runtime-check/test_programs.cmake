# The fake GPU, and the program that plays scenarios on it or on a real one. The Windows build has them too.
set(fake_gpu_directory "${CMAKE_CURRENT_BINARY_DIR}/fake-gpu")
add_library(fake-gpu SHARED "${CMAKE_CURRENT_LIST_DIR}/fake_gpu/cupti.cpp" "${CMAKE_CURRENT_LIST_DIR}/fake_gpu/devices.cpp"
                            "${CMAKE_CURRENT_LIST_DIR}/fake_gpu/streams.cpp")
target_include_directories(fake-gpu PRIVATE "${CMAKE_CURRENT_LIST_DIR}")
target_link_libraries(fake-gpu PRIVATE watchdog-check-common)

add_executable(scenario "${CMAKE_CURRENT_LIST_DIR}/programs/scenario.cpp")
target_link_libraries(scenario PRIVATE watchdog-tracer-logic)

if(WIN32)
  set_target_properties(fake-gpu PROPERTIES PREFIX "" OUTPUT_NAME nvcuda)
else()
  # The loader sees that both links lead to one file, and loads it once.
  foreach(name libcuda.so.1 libcupti.so.${CUDAToolkit_VERSION_MAJOR})
    add_custom_command(
      TARGET fake-gpu POST_BUILD
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${fake_gpu_directory}"
      COMMAND "${CMAKE_COMMAND}" -E create_symlink "$<TARGET_FILE:fake-gpu>" "${fake_gpu_directory}/${name}"
      VERBATIM)
  endforeach()
endif()
