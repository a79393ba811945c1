// Read before every file that the build compiles with Clang, whose dialect overloads on execution space.
#pragma clang system_header
#include <__clang_cuda_runtime_wrapper.h>
