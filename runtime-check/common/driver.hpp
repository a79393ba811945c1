// The CUDA driver, loaded on first use so that everything starts on a machine without one.
#pragma once

#include <cuda.h>

#include <boost/config/helper_macros.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "common/gpu.hpp"
#include "platform/platform.hpp"

/// The function `name` of `library`, looked up once. Macros in `name` expand first, as in a normal call.
#define WATCHDOG_IMPORT(library, name)                                                \
  ([] {                                                                               \
    static const auto function =                                                      \
        reinterpret_cast<decltype(&(name))>((library).symbol(BOOST_STRINGIZE(name))); \
    return function;                                                                  \
  }())
#define WATCHDOG_DRIVER(name) WATCHDOG_IMPORT(::watchdog::check::driver_library(), name)

namespace watchdog::check {

/// There is no driver, or it sees no GPU.
struct NoGpu : std::runtime_error {
  using runtime_error::runtime_error;
};

/// Throws NoGpu.
const platform::Library& driver_library();
/// For example "CUDA_ERROR_LAUNCH_TIMEOUT (702)".
std::string describe_status(int status);
/// Throws std::runtime_error unless `status` is success.
void require(CUresult status, const char* what);

Gpu describe_gpu(CUdevice device);
/// Starts the driver, which takes a tenth of a second or more. Throws NoGpu.
std::vector<Gpu> list_gpus();

}  // namespace watchdog::check
