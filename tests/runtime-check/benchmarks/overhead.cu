// What the guard costs, beside Nsight Systems, in one run. It needs a GPU.
//
//   overhead WATCHDOG_CHECK [NSYS]
//
// It runs itself bare and under each tool, and prints medians. A launch's cost differs more from core to core
// and from second to second than from tool to tool, so the processes live side by side and take turns on one
// core.
#include <sched.h>
#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <list>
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

/// By the name of a tool, the words that come before a program.
using Tools = std::map<std::string, std::string>;
using Samples = std::map<std::string, std::vector<double>>;

[[noreturn]] void fail(const std::string& message) {
  std::fprintf(stderr, "overhead: %s\n", message.c_str());
  std::exit(EXIT_FAILURE);
}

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

/// For each core named on `turns`, times a batch of launches there and writes the microseconds of one.
int workload(const std::string& kernel, const char* turns_path, const char* results_path) {
  std::ifstream turns(turns_path);
  std::ofstream results(results_path);
  int kilohertz = 0;
  WATCHDOG_GUARD_CHECK(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, 0));
  const bool is_busy = kernel == "busy";
  const auto launch = [&](int count) {
    for (int i = 0; i < count; ++i) is_busy ? busy<<<1, 1>>>(kilohertz / 10) : empty<<<1, 1>>>();
    WATCHDOG_GUARD_CHECK_LAUNCH();
    WATCHDOG_GUARD_CHECK(cudaDeviceSynchronize());
  };
  // The guard reports at once after a process's first waits. That counts towards the cost of a process.
  for (int wait = 0; wait < 50; ++wait) launch(1);
  results << 0 << std::endl;

  const int batch = is_busy ? 2000 : 10000;  // long enough to hold flushes
  for (int core = 0; turns >> core;) {
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(core, &cores);
    sched_setaffinity(0, sizeof cores, &cores);
    launch(batch / 10);
    results << 1e6 / batch * seconds([&] { launch(batch); }) << std::endl;
  }
  return 0;
}

/// A workload under a tool, ready for its turns.
class Contestant {
 public:
  Contestant(const std::string& name, const std::string& tool, const std::string& kernel) : name_(name) {
    const std::string files = std::string(std::getenv("SCRATCH")) + "/" + name;
    for (const char* pipe : {".turns", ".results"}) mkfifo((files + pipe).c_str(), S_IRWXU);
    // The shell gets the paths through variables, so no character in them is special.
    setenv("FILES", files.c_str(), 1);
    // The shell holds both pipes open, so that nobody waits for a tool that fails to start.
    const std::string command = R"(exec 3<"$FILES.turns" 4>"$FILES.results" >/dev/null 2>&1; )" + tool +
                                R"( "$SELF" --workload )" + kernel + R"( "$FILES.turns" "$FILES.results")";
    process_ = popen(command.c_str(), "re");
    turns_ = std::fopen((files + ".turns").c_str(), "we");
    results_ = std::fopen((files + ".results").c_str(), "re");
    result();
  }
  Contestant(const Contestant&) = delete;
  ~Contestant() {
    std::fclose(turns_);
    pclose(process_);
    std::fclose(results_);
  }

  const std::string& name() const { return name_; }
  double take_turn(int core) {
    std::fprintf(turns_, "%d\n", core);
    std::fflush(turns_);
    return result();
  }

 private:
  double result() {
    double value = 0;
    if (std::fscanf(results_, "%lf", &value) != 1) fail("no result from " + name_);
    return value;
  }

  std::string name_;
  FILE* process_;
  FILE* turns_;
  FILE* results_;
};

Samples time_launches(const Tools& tools, const std::string& kernel, int processes, int turns) {
  Samples samples;
  for (int process = 0; process < processes; ++process) {
    std::list<Contestant> contestants;
    for (const auto& [name, tool] : tools) contestants.emplace_back(name, tool, kernel);
    for (int turn = 0; turn < turns; ++turn) {
      const int core = sched_getcpu();
      for (Contestant& each : contestants) samples[each.name()].push_back(each.take_turn(core));
    }
  }
  return samples;
}

Samples time_processes(const Tools& tools, int processes) {
  Samples samples;
  for (int process = 0; process < processes; ++process) {
    for (const auto& each : tools)
      samples[each.first].push_back(
          seconds([&] { const Contestant idle(each.first, each.second, "empty"); }));
  }
  return samples;
}

/// What a tool adds is the median of its differences from the bare sample of the same turn.
void print(const char* label, const Samples& samples) {
  const std::vector<double>& bare = samples.at("bare");
  std::printf("%-18s bare %8.3f", label, median(bare));
  for (auto [name, values] : samples) {
    if (name == "bare") continue;
    std::transform(values.begin(), values.end(), bare.begin(), values.begin(), std::minus());
    std::printf("  %s %+.3f", name.c_str(), median(values));
  }
  std::puts("");
  std::fflush(stdout);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 5 && argv[1] == std::string("--workload")) return workload(argv[2], argv[3], argv[4]);
  if (argc != 2 && argc != 3) return std::fputs("usage: overhead WATCHDOG_CHECK [NSYS]\n", stderr), 2;
  std::string scratch = std::filesystem::temp_directory_path() / "watchdog-overhead-XXXXXX";
  if (mkdtemp(scratch.data()) == nullptr) fail("cannot make " + scratch);
  setenv("SCRATCH", scratch.c_str(), 1);
  setenv("SELF", argv[0], 1);
  setenv("GUARD", argv[1], 1);
  Tools tools = {{"bare", ""}, {"guard", R"("$GUARD" run --)"}};
  if (argc == 3) {
    setenv("NSYS", argv[2], 1);
    const std::string nsys = R"("$NSYS" profile --force-overwrite true --output "$FILES")";
    tools["nsys-default"] = nsys;
    tools["nsys-cuda-only"] = nsys + " --trace cuda --sample none --cpuctxsw none";
  }

  print("empty launch, us", time_launches(tools, "empty", 5, 11));
  print("100 us kernel, us", time_launches(tools, "busy", 1, 7));
  print("whole process, s", time_processes(tools, 7));
  std::filesystem::remove_all(scratch);
  return 0;
}
