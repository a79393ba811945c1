// What the guard costs, beside Nsight Systems, in one run. It needs a GPU.
//
//   overhead WATCHDOG_CHECK [NSYS]
//
// It runs itself bare and under each tool in turn, several times, and prints the medians.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "watchdog_guard/check.cuh"

__global__ void empty() {}

__global__ void busy(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

namespace {

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

template <typename Work>
double seconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

template <typename Launch>
double microseconds_a_launch(int count, const Launch& launch) {
  return 1e6 / count * seconds([&] {
           for (int i = 0; i < count; ++i) launch();
           WATCHDOG_GUARD_CHECK_LAUNCH();
           WATCHDOG_GUARD_CHECK(cudaDeviceSynchronize());
         });
}

int workload(const std::string& name) {
  int kilohertz = 0;
  WATCHDOG_GUARD_CHECK(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, 0));
  const auto launch = [&] { name == "busy" ? busy<<<1, 1>>>(kilohertz / 10) : empty<<<1, 1>>>(); };
  // The guard reports at once after a process's first waits. That counts towards the cost of a process.
  double microseconds = 0;
  for (int wait = 0; wait < 50; ++wait) microseconds = microseconds_a_launch(1, launch);
  if (name != "process") {
    // A batch is long enough to hold flushes. The median leaves out warming up, and bursts of noise.
    std::vector<double> batches(name == "busy" ? 5 : 15);
    for (double& batch : batches) batch = microseconds_a_launch(name == "busy" ? 2000 : 10000, launch);
    microseconds = median(batches);
  }
  std::printf("result %f\n", microseconds);
  return 0;
}

double result_of(const std::string& command) {
  FILE* output = popen((command + " 2>&1").c_str(), "r");
  double result = -1;
  for (char line[4096]; std::fgets(line, sizeof line, output) != nullptr;)
    std::sscanf(line, "result %lf", &result);
  pclose(output);
  if (result >= 0) return result;
  std::fprintf(stderr, "no result from %s\n", command.c_str());
  std::exit(EXIT_FAILURE);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 3 && argv[1] == std::string("--workload")) return workload(argv[2]);
  if (argc != 2 && argc != 3) return std::fputs("usage: overhead WATCHDOG_CHECK [NSYS]\n", stderr), 2;
  // The shell gets the paths through variables, so no character in them is special.
  setenv("SELF", argv[0], 1);
  setenv("GUARD", argv[1], 1);
  std::map<std::string, std::string> tools = {{"bare", ""}, {"guard", R"("$GUARD" run --)"}};
  if (argc == 3) {
    setenv("NSYS", argv[2], 1);
    setenv("TRACE", (std::filesystem::temp_directory_path() / "watchdog-overhead").c_str(), 1);
    tools["nsys"] =
        R"("$NSYS" profile --trace cuda --sample none --cpuctxsw none --force-overwrite true --output "$TRACE")";
  }

  const std::pair<std::string, const char*> workloads[] = {
      {"empty", "empty launch, us"}, {"busy", "100 us kernel, us"}, {"process", "whole process, s"}};
  for (const auto& [name, label] : workloads) {
    std::map<std::string, std::vector<double>> samples;
    for (int round = 0; round < (name == "empty" ? 11 : name == "busy" ? 3 : 7); ++round) {
      for (const auto& tool : tools) {
        double result = 0;
        const std::string command = tool.second + R"( "$SELF" --workload )" + name;
        const double wall = seconds([&] { result = result_of(command); });
        samples[tool.first].push_back(name == "process" ? wall : result);
      }
    }
    const double bare = median(samples["bare"]);
    const double added = median(samples["guard"]) - bare;
    std::printf("%-18s bare %8.3f  guard %+.3f (%+.2f%%)", label, bare, added, 100 * added / bare);
    if (argc == 3)
      std::printf("  nsys %+.3f  guard/nsys %.2f", median(samples["nsys"]) - bare,
                  added / (median(samples["nsys"]) - bare));
    std::puts("");
  }
  return 0;
}
