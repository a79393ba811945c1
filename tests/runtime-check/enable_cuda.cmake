# Only tests are compiled by nvcc. It is that of the toolkit that the rest of the build found.
if(NOT DEFINED CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}")
endif()
set(CMAKE_CUDA_STANDARD 17)
enable_language(CUDA)
