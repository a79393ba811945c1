#include "common/driver.hpp"

#include <boost/algorithm/hex.hpp>
#include <iterator>

namespace watchdog::check {
namespace {

bool has_attribute(CUdevice device, CUdevice_attribute attribute) {
  int value = 0;
  require(WATCHDOG_DRIVER(cuDeviceGetAttribute)(&value, attribute, device), "cuDeviceGetAttribute");
  return value != 0;
}

std::string driver_version() {
  int cuda = 0;
  require(WATCHDOG_DRIVER(cuDriverGetVersion)(&cuda), "cuDriverGetVersion");
  const std::string file = driver_library().file_version();
  return (file.empty() ? "" : file + ", ") + "CUDA " + std::to_string(cuda / 1000) + "." +
         std::to_string(cuda % 1000 / 10);
}

}  // namespace

const platform::Library& driver_library() try {
  static const platform::Library library(platform::is_windows ? "nvcuda.dll" : "libcuda.so.1");
  return library;
} catch (const std::runtime_error& error) {
  throw NoGpu(std::string("no NVIDIA driver is installed (") + error.what() + ")");
}

std::string describe_status(int status) {
  const char* name = nullptr;
  WATCHDOG_DRIVER(cuGetErrorName)(static_cast<CUresult>(status), &name);
  return std::string(name != nullptr ? name : "CUDA error") + " (" + std::to_string(status) + ")";
}

void require(CUresult status, const char* what) {
  if (status != CUDA_SUCCESS) throw std::runtime_error(what + (" failed with " + describe_status(status)));
}

Gpu describe_gpu(CUdevice device) {
  char name[256] = {};
  char bus[32] = {};
  CUuuid uuid{};
  require(WATCHDOG_DRIVER(cuDeviceGetName)(name, sizeof name, device), "cuDeviceGetName");
  require(WATCHDOG_DRIVER(cuDeviceGetUuid)(&uuid, device), "cuDeviceGetUuid");
  WATCHDOG_DRIVER(cuDeviceGetPCIBusId)(bus, sizeof bus, device);  // An integrated GPU may have none.
  return {.name = name,
          .uuid = boost::algorithm::hex_lower(std::string(std::begin(uuid.bytes), std::end(uuid.bytes))),
          .pci_bus_id = bus,
          .driver = driver_version(),
          .has_run_time_limit = has_attribute(device, CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT),
          .compute_preemption = has_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_PREEMPTION_SUPPORTED),
          .tcc = has_attribute(device, CU_DEVICE_ATTRIBUTE_TCC_DRIVER)};
}

std::vector<Gpu> list_gpus() {
  const CUresult status = WATCHDOG_DRIVER(cuInit)(0);
  if (status == CUDA_ERROR_STUB_LIBRARY)
    throw NoGpu("only the toolkit's stub of the NVIDIA driver is installed");
  int count = 0;
  if (status != CUDA_ERROR_NO_DEVICE) {
    require(status, "cuInit");  // A broken driver is an error, not a reason to skip.
    require(WATCHDOG_DRIVER(cuDeviceGetCount)(&count), "cuDeviceGetCount");
  }
  if (count == 0) throw NoGpu("the NVIDIA driver sees no GPU");
  std::vector<Gpu> gpus;
  for (int index = 0; index < count; ++index) {
    CUdevice device = 0;
    require(WATCHDOG_DRIVER(cuDeviceGet)(&device, index), "cuDeviceGet");
    gpus.push_back(describe_gpu(device));
  }
  return gpus;
}

}  // namespace watchdog::check
