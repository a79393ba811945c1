#include "common/measurements.hpp"

#include <cuda.h>

#include <algorithm>

#include "common/json_file.hpp"

namespace watchdog::check {
namespace {

constexpr std::size_t most_sizes = 64;

void note_size(TimesBySize& times, std::uint64_t blocks, double ms) {
  double& longest = times[blocks];
  longest = std::max(longest, ms);
  if (times.size() > most_sizes) times.erase(times.begin());
}

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelTimes, launches, max_ms, grid, by_size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunningKernel, names, grid, at_least_ms)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fault, status, kernel)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Refusals, status, count, noticed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measurements, kernels, refusals, running, fault, gpus, gaps)

void KernelTimes::add(const Dimensions& launch_grid, double ms) {
  ++launches;
  if (ms >= max_ms) {
    max_ms = ms;
    grid = launch_grid;
  }
  note_size(by_size, std::uint64_t{launch_grid[0]} * launch_grid[1] * launch_grid[2], ms);
}

void KernelTimes::merge(const KernelTimes& other) {
  launches += other.launches;
  if (other.max_ms >= max_ms) {
    max_ms = other.max_ms;
    grid = other.grid;
  }
  for (const auto& [blocks, ms] : other.by_size) note_size(by_size, blocks, ms);
}

bool Measurements::empty() const {
  return kernels.empty() && refusals.empty() && !running && !fault && gpus.empty() && gaps.empty();
}

void Measurements::merge(const Measurements& other) {
  for (const auto& [name, times] : other.kernels) kernels[name].merge(times);
  for (const auto& [name, more] : other.refusals) {
    Refusals& total = refusals[name];
    total.status = std::max(total.status, more.status);
    total.count += more.count;
    total.noticed += more.noticed;
  }
  if (other.running && (!running || other.running->at_least_ms > running->at_least_ms))
    running = other.running;
  if (other.fault && (!fault || fault->status != CUDA_ERROR_LAUNCH_TIMEOUT)) fault = other.fault;
  gpus.insert(other.gpus.begin(), other.gpus.end());
  gaps.insert(other.gaps.begin(), other.gaps.end());
}

void write_measurements(const std::filesystem::path& path, const Measurements& measurements) {
  write_file(path, print_json(measurements));
}

Measurements read_measurements(const std::filesystem::path& path) {
  return read_json<Measurements>(path, "tracer record");
}

}  // namespace watchdog::check
