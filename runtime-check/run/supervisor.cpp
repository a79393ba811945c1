#include "run/supervisor.hpp"

#include <memory>

#include "common/clock.hpp"
#include "common/exit_code.hpp"
#include "common/files.hpp"

namespace watchdog::check {
namespace {

namespace fs = std::filesystem;

constexpr const char* injection_variable = "CUDA_INJECTION64_PATH";
constexpr std::chrono::milliseconds tick{10};
/// After Ctrl-C the command has this long to end in its own way.
constexpr double interruption_grace_ms = 1000;
/// Processes that outlive the command are watched for this long, and further while they run kernels.
constexpr double straggler_grace_ms = 3000;

fs::path tracer_path() {
  return (platform::executable_path().parent_path() / WATCHDOG_TRACER_FROM_PROGRAM).lexically_normal();
}

/// Points the CUDA driver of the processes started from now on at the tracer.
void inject_tracer(const fs::path& spool_directory, Measurements& measurements) {
  const std::string tracer = tracer_path().string();
  if (const auto other = platform::get_environment(injection_variable); other && *other != tracer) {
    measurements.gaps.insert(std::string("another tool holds CUPTI: ") + injection_variable + " names " +
                             *other);
    return;
  }
  platform::set_environment(injection_variable, tracer);
  platform::set_environment(spool::variable, spool_directory.string());
}

/// The driver ignores a tracer that it cannot load, which looks like a program that never uses CUDA.
void check_tracer_loads(Measurements& measurements) {
  try {
    platform::Library(tracer_path()).symbol("InitializeInjection");
  } catch (const std::runtime_error& error) {
    measurements.gaps.insert(std::string("the tracer does not load: ") + error.what());
  }
}

/// Returns whether there was news.
bool collect(const fs::path& spool_directory, Measurements& measurements) {
  const auto parts = list_files(spool_directory, spool::part);
  for (const auto& part : parts) {
    try {
      measurements.merge(read_measurements(part));
    } catch (const std::runtime_error& error) {
      measurements.gaps.insert(error.what());
    }
    fs::remove(part);
  }
  return !parts.empty();
}

std::unique_ptr<platform::ProcessTree> start(const std::vector<std::string>& command) try {
  return std::make_unique<platform::ProcessTree>(command);
} catch (const std::system_error& error) {
  throw UsageError(error.what());
}

}  // namespace

Supervised supervise(const std::vector<std::string>& command, Tracing tracing,
                     const ShouldStop& should_stop) {
  Supervised result;
  Measurements& measurements = result.measurements;
  const TemporaryDirectory spool_directory;
  const fs::path& spool = spool_directory.path();
  if (tracing == Tracing::on) inject_tracer(spool, measurements);
  platform::defer_interruptions();

  auto tree = start(command);
  double undisturbed_ms = now_ms();
  double active_ms = now_ms();
  while (!tree->empty() && !result.stopped) {
    tree->wait(tick);
    const bool news = collect(spool, measurements);
    result.stopped = should_stop(measurements);
    if (platform::interruption() == 0) undisturbed_ms = now_ms();
    if (news || !tree->command_status()) active_ms = now_ms();
    if (now_ms() - undisturbed_ms > interruption_grace_ms || now_ms() - active_ms > straggler_grace_ms) break;
  }

  result.status = tree->command_status();
  if (platform::interruption() != 0) {
    measurements.gaps.insert("the run was interrupted");
  } else if (!tree->empty() && !result.stopped) {
    if (list_files(spool, spool::live).empty()) {
      tree->release();  // A server that the command started, with no use for the GPU.
    } else {
      measurements.gaps.insert("a process that uses CUDA outlived the command, and was ended");
    }
  }
  tree.reset();

  collect(spool, measurements);
  if (!list_files(spool, spool::owing).empty() && !result.stopped && platform::interruption() == 0) {
    measurements.gaps.insert(
        "a process ended before all its kernels were timed: by _exit, a signal or a crash, or with a launch "
        "from a static destructor");
  }
  if (tracing == Tracing::on && measurements.empty()) check_tracer_loads(measurements);
  return result;
}

}  // namespace watchdog::check
