#include "run/timing_process.hpp"

#include <string>

#include "common/clock.hpp"
#include "common/driver.hpp"
#include "common/files.hpp"
#include "timing_kernel.hpp"

namespace watchdog::check {
namespace {

constexpr double longest_start_ms = 60'000;
/// Windows gives a driver 5 s to get out of a reset.
constexpr double longest_overstay_ms = 6000;

// The child leaves each of these numbers in a file of that name, in this order.
constexpr const char* launched_at = "launched-at";
constexpr const char* returned_at = "returned-at";
constexpr const char* wait_status = "status";

std::optional<double> read_number(const std::filesystem::path& file) {
  if (!std::filesystem::exists(file)) return std::nullopt;
  return std::stod(read_file(file));
}

CUresult launch_and_wait(CUfunction kernel, double ms) {
  auto nanoseconds = static_cast<std::uint64_t>(ms * 1e6);
  void* arguments[] = {&nanoseconds};
  require(WATCHDOG_DRIVER(cuLaunchKernel)(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr),
          "cuLaunchKernel");
  return WATCHDOG_DRIVER(cuStreamSynchronize)(nullptr);
}

}  // namespace

TimingRun run_timing_kernel(int gpu_index, double ms, Tracing tracing,
                            const std::function<bool(double, const Measurements&)>& should_stop) {
  const TemporaryDirectory directory;
  const double started_ms = now_ms();
  std::optional<double> launched_ms;
  TimingRun run;
  const auto watch = [&](const Measurements& measurements) {
    if (!launched_ms) launched_ms = read_number(directory.path() / launched_at);
    if (!launched_ms) return now_ms() - started_ms > longest_start_ms;
    run.ms = now_ms() - *launched_ms;
    return should_stop(*run.ms, measurements) || *run.ms > ms + longest_overstay_ms;
  };
  run.measurements = supervise({platform::executable_path().string(), timing_kernel_command,
                                directory.path().string(), std::to_string(gpu_index), std::to_string(ms)},
                               tracing, watch)
                         .measurements;
  if (const auto status = read_number(directory.path() / wait_status)) {
    run.status = static_cast<int>(*status);
    run.ms = *read_number(directory.path() / returned_at) - *read_number(directory.path() / launched_at);
  }
  return run;
}

void timing_kernel_main(int gpu_index, double ms, const std::filesystem::path& directory) {
  CUdevice device = 0;
  CUcontext context = nullptr;
  CUmodule module = nullptr;
  CUfunction kernel = nullptr;
  require(WATCHDOG_DRIVER(cuInit)(0), "cuInit");
  require(WATCHDOG_DRIVER(cuDeviceGet)(&device, gpu_index), "cuDeviceGet");
  require(WATCHDOG_DRIVER(cuDevicePrimaryCtxRetain)(&context, device), "cuDevicePrimaryCtxRetain");
  require(WATCHDOG_DRIVER(cuCtxSetCurrent)(context), "cuCtxSetCurrent");
  require(WATCHDOG_DRIVER(cuModuleLoadData)(&module, timing_kernel_ptx), "cuModuleLoadData");
  require(WATCHDOG_DRIVER(cuModuleGetFunction)(&kernel, module, timing_kernel_name), "cuModuleGetFunction");
  require(launch_and_wait(kernel, 0), "a first, empty launch");  // It pays for loading the kernel.

  write_file(directory / launched_at, std::to_string(now_ms()));
  const CUresult status = launch_and_wait(kernel, ms);
  write_file(directory / returned_at, std::to_string(now_ms()));
  write_file(directory / wait_status, std::to_string(status));
}

}  // namespace watchdog::check
