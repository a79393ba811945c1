find_package(CUDAToolkit 12.0 REQUIRED)
find_package(Threads REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(Boost CONFIG REQUIRED)
if(NOT TARGET CUDA::cupti)
  message(FATAL_ERROR "watchdog-check needs CUPTI, which the CUDA toolkit in ${CUDAToolkit_BIN_DIR} lacks. "
                      "Install it (cuda-cupti-dev), or set WATCHDOG_GUARD_BUILD_RUNTIME to OFF.")
endif()

# The tracer loads CUPTI by the name that programs know it by, so that they share one copy.
if(WIN32)
  cmake_path(GET CUDA_cupti_LIBRARY PARENT_PATH cupti_directory)
  file(GLOB cupti_path "${cupti_directory}/cupti64_*.dll")
else()
  set(cupti_path "${CUDA_cupti_LIBRARY}.${CUDAToolkit_VERSION_MAJOR}")
endif()
get_target_property(cuda_includes CUDA::cupti INTERFACE_INCLUDE_DIRECTORIES)

include(targets.cmake)
