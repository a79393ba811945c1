// A CUDA program that does what its arguments say, on a real driver or on the fake one. Like a careless
// user's program, it checks no launch and no wait. Each argument is a step:
//
//   kernel:NAME:MS[:COUNT[:BLOCKS]]   launch the timing kernel under that name
//   threads:N:NAME:MS:COUNT           the same from N threads, each with a stream of its own
//   refused:NAME                      a launch with too many threads
//   host:MS                           hold the stream with a host function
//   stream:N, gpu:N                   use that from now on; stream 0 is the default one
//   after:N                           make the stream wait for what is in stream N
//   capture ... graph                 launch the steps in between as a graph
//   sync, copy, free                  three ways to wait
//   read-error, profiler, fork, sleep:MS, print:TEXT, stamp, memory, exit:N, _exit, abort
#include <boost/algorithm/string/replace.hpp>
#include <csignal>
#include <functional>
#include <iostream>
#include <sstream>
#include <thread>
#include <utility>

#include "common/clock.hpp"
#include "timing_kernel.hpp"
#include "tracer/cupti_library.hpp"

#ifndef _WIN32
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace watchdog::check {
namespace {

void sleep_ms(double ms) { std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(ms)); }

void launch(CUfunction kernel, CUstream stream, double ms, long count, unsigned blocks = 1,
            unsigned threads = 1) {
  auto nanoseconds = static_cast<std::uint64_t>(ms * 1e6);
  void* arguments[] = {&nanoseconds};
  for (long i = 0; i < count; ++i) {
    WATCHDOG_DRIVER(cuLaunchKernel)(kernel, blocks, 1, 1, threads, 1, 1, 0, stream, arguments, nullptr);
  }
}

CUstream new_stream() {
  CUstream stream = nullptr;
  require(WATCHDOG_DRIVER(cuStreamCreate)(&stream, CU_STREAM_NON_BLOCKING), "cuStreamCreate");
  return stream;
}

/// As a profiler inside the program does, whether or not it could subscribe.
void take_cupti_buffers() {
  constexpr std::size_t buffer_size = 1 << 20;
  WATCHDOG_CUPTI(cuptiActivityRegisterCallbacks)(
      [](std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
        *buffer = new std::uint8_t[buffer_size]();
        *size = buffer_size;
        *most_records = 0;
      },
      [](CUcontext, std::uint32_t, std::uint8_t*, std::size_t, std::size_t) {});
}

struct Step {
  std::vector<std::string> words;

  explicit Step(const std::string& text) {
    std::istringstream stream(text);
    for (std::string word; std::getline(stream, word, ':');) words.push_back(word);
  }
  double number(std::size_t index, double otherwise = 1) const {
    return index < words.size() ? std::stod(words[index]) : otherwise;
  }
  int integer(std::size_t index) const { return static_cast<int>(number(index)); }
};

class Scenario {
 public:
  /// Modules and streams are made first, as making them can wait for running kernels.
  explicit Scenario(const std::vector<Step>& steps) {
    require(WATCHDOG_DRIVER(cuInit)(0), "cuInit");
    use_gpu(0);
    require(WATCHDOG_DRIVER(cuMemAlloc)(&memory_, sizeof(int)), "cuMemAlloc");
    for (const Step& step : steps) {
      const std::string& verb = step.words.at(0);
      if (verb == "gpu") break;
      if (verb == "kernel" || verb == "refused") kernel(step.words.at(1));
      if (verb == "stream") stream(step.integer(1));
    }
  }

  void perform(const Step& step) {
    const std::map<std::string, std::function<void()>> verbs = {
        {"kernel",
         [&] {
           launch(kernel(step.words.at(1)), stream_, step.number(2), step.integer(3), step.integer(4));
         }},
        {"threads", [&] { launch_from_threads(step); }},
        {"refused", [&] { launch(kernel(step.words.at(1)), stream_, 0, 1, 1, 2048); }},
        {"host", [&] { hold(step.number(1)); }},
        {"stream", [&] { stream_ = stream(step.integer(1)); }},
        {"gpu", [&] { use_gpu(step.integer(1)); }},
        {"after", [&] { wait_for_stream(stream(step.integer(1))); }},
        {"capture", [&] { begin_capture(); }},
        {"graph", [&] { launch_captured(); }},
        {"sync", [] { WATCHDOG_DRIVER(cuCtxSynchronize)(); }},
        {"copy", [&] { WATCHDOG_DRIVER(cuMemcpyDtoH)(&copied_, memory_, sizeof copied_); }},
        {"free", [&] { WATCHDOG_DRIVER(cuMemFree)(memory_); }},
        {"read-error", [] { describe_status(CUDA_ERROR_INVALID_VALUE); }},
        {"profiler", take_cupti_buffers},
        {"sleep", [&] { sleep_ms(step.number(1)); }},
        {"print", [&] { std::cout << step.words.at(1) << '\n'
                                  << std::flush; }},
        {"stamp", [] { std::cout << std::to_string(now_ms()) << '\n'
                                 << std::flush; }},
        {"exit", [&] { std::exit(step.integer(1)); }},
        {"_exit", [] { std::_Exit(0); }},
        {"abort", [] { platform::end_abnormally(SIGABRT); }},
#ifndef _WIN32
        {"fork", [] { fork() == 0 ? std::exit(0) : static_cast<void>(wait(nullptr)); }},
        {"memory",
         [] {
           rusage usage{};
           getrusage(RUSAGE_SELF, &usage);
           std::cout << static_cast<double>(usage.ru_maxrss) / 1024 << '\n';
         }},
#endif
    };
    verbs.at(step.words.at(0))();
  }

 private:
  void use_gpu(int index) {
    CUdevice device = 0;
    require(WATCHDOG_DRIVER(cuDeviceGet)(&device, index), "cuDeviceGet");
    require(WATCHDOG_DRIVER(cuDevicePrimaryCtxRetain)(&context_, device), "cuDevicePrimaryCtxRetain");
    require(WATCHDOG_DRIVER(cuCtxSetCurrent)(context_), "cuCtxSetCurrent");
    kernels_.clear();
  }

  CUfunction kernel(const std::string& name) {
    CUfunction& function = kernels_[name];
    if (function != nullptr) return function;
    const std::string ptx = boost::replace_all_copy(std::string(timing_kernel_ptx), timing_kernel_name, name);
    CUmodule module = nullptr;
    require(WATCHDOG_DRIVER(cuModuleLoadData)(&module, ptx.c_str()), "cuModuleLoadData");
    require(WATCHDOG_DRIVER(cuModuleGetFunction)(&function, module, name.c_str()), "cuModuleGetFunction");
    return function;
  }

  CUstream stream(int number) {
    if (!streams_.contains(number)) streams_[number] = new_stream();
    return streams_[number];
  }

  void launch_from_threads(const Step& step) {
    CUfunction function = kernel(step.words.at(2));
    std::vector<std::jthread> threads(static_cast<std::size_t>(step.integer(1)));
    for (auto& thread : threads) {
      thread = std::jthread([&] {
        WATCHDOG_DRIVER(cuCtxSetCurrent)(context_);
        launch(function, new_stream(), step.number(3), step.integer(4));
      });
    }
  }

  void hold(double ms) {
    WATCHDOG_DRIVER(cuLaunchHostFunc)(
        stream_, [](void* data) { sleep_ms(*static_cast<double*>(data)); }, new double(ms));
  }

  void wait_for_stream(CUstream other) {
    CUevent event = nullptr;
    require(WATCHDOG_DRIVER(cuEventCreate)(&event, CU_EVENT_DISABLE_TIMING), "cuEventCreate");
    require(WATCHDOG_DRIVER(cuEventRecord)(event, other), "cuEventRecord");
    require(WATCHDOG_DRIVER(cuStreamWaitEvent)(stream_, event, 0), "cuStreamWaitEvent");
  }

  void begin_capture() {
    before_capture_ = std::exchange(stream_, new_stream());
    require(WATCHDOG_DRIVER(cuStreamBeginCapture)(stream_, CU_STREAM_CAPTURE_MODE_GLOBAL),
            "cuStreamBeginCapture");
  }

  void launch_captured() {
    CUgraph graph = nullptr;
    CUgraphExec executable = nullptr;
    require(WATCHDOG_DRIVER(cuStreamEndCapture)(std::exchange(stream_, before_capture_), &graph),
            "cuStreamEndCapture");
    require(WATCHDOG_DRIVER(cuGraphInstantiate)(&executable, graph, 0), "cuGraphInstantiate");
    require(WATCHDOG_DRIVER(cuGraphLaunch)(executable, stream_), "cuGraphLaunch");
  }

  CUcontext context_ = nullptr;
  CUstream stream_ = nullptr;
  CUstream before_capture_ = nullptr;
  CUdeviceptr memory_ = 0;
  int copied_ = 0;
  std::map<std::string, CUfunction> kernels_;
  std::map<int, CUstream> streams_ = {{0, nullptr}};
};

}  // namespace
}  // namespace watchdog::check

int main(int argc, char** argv) try {
  const std::vector<watchdog::check::Step> steps(argv + 1, argv + argc);
  watchdog::check::Scenario scenario(steps);
  for (const auto& step : steps) scenario.perform(step);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "scenario: " << error.what() << '\n';
  return 1;
}
