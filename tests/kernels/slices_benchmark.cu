// A job of ten seconds as one launch and through run_in_slices. It needs a GPU without a watchdog.
#include <chrono>
#include <vector>

#include "watchdog_guard/check.cuh"
#include "watchdog_guard/slices.cuh"

constexpr unsigned threads = 256;

__global__ void scramble(unsigned* results, std::size_t first_block) {
  const std::size_t index = (first_block + blockIdx.x) * threads + threadIdx.x;
  auto value = static_cast<unsigned>(index);
  for (int round = 0; round < 100000; ++round) value = (value ^ value >> 15) * 2246822519U + round;
  atomicAdd(results + first_block + blockIdx.x, value);
}

namespace {

double now_ms() {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

struct Job {
  std::vector<unsigned> results;
  double ms = 0;
  double longest_launch_ms = 0;
};

Job run_job(std::size_t blocks, bool sliced) {
  Job job{std::vector<unsigned>(blocks)};
  unsigned* results = nullptr;
  WATCHDOG_GUARD_CHECK(cudaMalloc(&results, blocks * sizeof *results));
  WATCHDOG_GUARD_CHECK(cudaMemset(results, 0, blocks * sizeof *results));
  std::vector<double> starts;
  const auto launch = [&](std::size_t first, std::size_t count) {
    starts.push_back(now_ms());
    scramble<<<count, threads>>>(results, first);
    WATCHDOG_GUARD_CHECK_LAUNCH();
  };
  if (sliced) {
    WATCHDOG_GUARD_CHECK(watchdog_guard::run_in_slices(blocks, launch, {/*target_ms=*/200}));
  } else {
    launch(0, blocks);
  }
  WATCHDOG_GUARD_CHECK(cudaDeviceSynchronize());
  starts.push_back(now_ms());
  job.ms = starts.back() - starts.front();
  for (std::size_t i = 1; i < starts.size(); ++i)
    job.longest_launch_ms = std::max(job.longest_launch_ms, starts[i] - starts[i - 1]);
  WATCHDOG_GUARD_CHECK(
      cudaMemcpy(job.results.data(), results, blocks * sizeof *results, cudaMemcpyDeviceToHost));
  WATCHDOG_GUARD_CHECK(cudaFree(results));
  return job;
}

}  // namespace

int main() {
  constexpr std::size_t trial_blocks = 50000;
  run_job(1, false);  // The first launch also loads the kernel.
  const auto blocks = static_cast<std::size_t>(trial_blocks * 10000 / run_job(trial_blocks, false).ms);
  const Job whole = run_job(blocks, false);
  const Job sliced = run_job(blocks, true);
  const bool same = whole.results == sliced.results;
  std::printf("one launch %.0f ms; sliced %.0f ms (%+.2f%%), longest slice %.0f ms; output %s\n", whole.ms,
              sliced.ms, 100 * (sliced.ms / whole.ms - 1), sliced.longest_launch_ms,
              same ? "identical" : "DIFFERENT");
  return same ? EXIT_SUCCESS : EXIT_FAILURE;
}
