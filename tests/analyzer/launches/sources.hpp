// Pieces of source that the launch tests put their files together from.
#pragma once

#include <string>

namespace watchdog::lint::test {

/// One line each, so that line numbers stay easy to count.
inline const std::string kernel = "static __global__ void k() {}\n";
inline const std::string check_macro =
    "#define CHECK(call) do { if ((call) != cudaSuccess) __builtin_abort(); } while (0)\n";
inline const std::string runtime_header = "#include <cuda_runtime.h>\n";

}  // namespace watchdog::lint::test
