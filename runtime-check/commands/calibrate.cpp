#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <iostream>
#include <utility>

#include "commands/commands.hpp"
#include "common/driver.hpp"
#include "common/exit_code.hpp"
#include "limits/quantities.hpp"
#include "limits/reset_guard.hpp"
#include "run/timing_process.hpp"

namespace watchdog::check {
namespace {

/// No watchdog is set this short, so an error other than 702 that comes sooner has another cause.
constexpr double soonest_reset_ms = 500;

void require_survivable(const WatchdogSettings& settings) {
  if (settings.timeout_crashes_machine == true) {
    throw UsageError(
        "a GPU timeout would stop this machine (TdrLevel 1, TdrDebugMode 0 or TdrLimitCount 0), so calibrate "
        "will not provoke one");
  }
  if (!settings.timeout_crashes_machine) {
    throw UsageError("cannot tell whether a GPU timeout would crash this machine, as " + settings.source);
  }
}

void ask(const Gpu& gpu, const CalibrateOptions& options) {
  std::cerr << fmt::format(
      "This runs a kernel on {} until the system resets the GPU, for at most {}.\n"
      "The screen may freeze or go black, and other programs on this GPU may lose their work.\n",
      gpu.name, format_duration(options.max_ms));
  if (options.yes) return;
  std::cerr << "Go ahead? [y/N] ";
  std::string answer;
  std::getline(std::cin, answer);
  answer = boost::to_lower_copy(boost::trim_copy(answer));
  if (answer != "y" && answer != "yes") throw UsageError("not confirmed, so nothing was run; --yes confirms");
}

struct Trial {
  TimingRun run;
  bool ended_by_tracer = false;
};

Trial try_kernel(const CalibrateOptions& options) {
  Trial trial;
  const bool terminal = platform::stderr_is_terminal();
  int shown_seconds = -1;
  const auto watch = [&](double elapsed_ms, const Measurements& measurements) {
    if (const int seconds = static_cast<int>(elapsed_ms / 1000);
        std::exchange(shown_seconds, seconds) != seconds) {
      std::cerr << fmt::format("  running for {} s of at most {}{}", seconds, format_duration(options.max_ms),
                               terminal ? '\r' : '\n');
    }
    trial.ended_by_tracer = options.emulate_ms && measurements.running &&
                            measurements.running->at_least_ms >= *options.emulate_ms;
    return trial.ended_by_tracer;
  };
  trial.run = run_timing_kernel(options.gpu_index, options.max_ms,
                                options.emulate_ms ? Tracing::on : Tracing::off, watch);
  if (terminal) std::cerr << '\n';
  return trial;
}

/// Throws if the trial shows nothing about the limit.
Calibration interpret(const Trial& trial, const CalibrateOptions& options) {
  const auto& [status, ms, measurements] = trial.run;
  if (trial.ended_by_tracer) return {Calibration::Outcome::ended, *ms, /*emulated=*/true};
  if (status == CUDA_ERROR_LAUNCH_TIMEOUT) return {Calibration::Outcome::ended, *ms};
  if (status && status != CUDA_SUCCESS) {
    if (*ms >= soonest_reset_ms) return {Calibration::Outcome::ended, *ms};
    throw std::runtime_error(fmt::format("the timing kernel failed after {} with {}, too soon for a watchdog",
                                         format_duration(*ms), describe_status(*status)));
  }
  if (!measurements.gaps.empty()) throw std::runtime_error(*measurements.gaps.begin());
  if (status) return {Calibration::Outcome::survived, options.max_ms};
  if (!ms) throw std::runtime_error("the timing kernel was never launched");
  throw std::runtime_error(
      fmt::format("the timing process had not returned from the kernel after {}; nothing was stored",
                  format_duration(*ms)));
}

}  // namespace

int calibrate(const CalibrateOptions& options) {
  const std::vector<Gpu> gpus = list_gpus();
  if (std::cmp_greater_equal(options.gpu_index, gpus.size())) {
    throw UsageError(
        fmt::format("--gpu {}: the GPUs here are numbered from 0 to {}", options.gpu_index, gpus.size() - 1));
  }
  const Gpu& gpu = gpus[static_cast<std::size_t>(options.gpu_index)];
  const WatchdogSettings settings = read_watchdog_settings(gpu.pci_bus_id);
  const ResetGuard guard;
  guard.require_quiet_minute();
  const bool may_reset = is_armed(gpu, settings) != false;
  if (may_reset) {
    require_survivable(settings);
    ask(gpu, options);
    guard.note_reset_within(options.max_ms);
  }

  const Trial trial = try_kernel(options);
  if (trial.ended_by_tracer || trial.run.status == CUDA_SUCCESS) {
    guard.note_no_reset();
  } else if (may_reset || trial.run.status) {
    guard.note_reset_within(0);
  }
  const Calibration result = interpret(trial, options);
  const auto file = store_calibration(gpu, result);

  if (result.outcome == Calibration::Outcome::survived) {
    std::cout << fmt::format("The kernel survived {} on {}.\n", format_duration(result.ms), gpu.name);
  } else {
    std::cout << fmt::format(
        "The kernel was ended after {} on {}, {}.\n", format_duration(result.ms), gpu.name,
        result.emulated ? "by the emulated watchdog" : "with " + describe_status(*trial.run.status));
  }
  const MachineLimit machine = machine_limit({inspect_watchdog(gpu)});
  for (const auto& warning : machine.warnings) std::cerr << "watchdog-check: " << warning << '\n';
  std::cout << fmt::format("Limit for tests: {} ({}).\nStored in {}; delete that file to forget it.\n",
                           format_duration(machine.limit.ms), machine.limit.detail, file.string());
  return 0;
}

}  // namespace watchdog::check
