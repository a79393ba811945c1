// The CTest fixture. Setup and tests leave files in <directory>/run; the report step consumes them, so that
// no result outlives the ctest run that made it.
#include <fmt/format.h>

#include <cmath>
#include <csignal>
#include <iostream>

#include "commands/commands.hpp"
#include "common/driver.hpp"
#include "common/exit_code.hpp"
#include "common/json_file.hpp"
#include "limits/quantities.hpp"
#include "limits/reset_guard.hpp"
#include "report/formats.hpp"
#include "run/timing_process.hpp"
#include "timing_kernel.hpp"

namespace watchdog::check {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Limit, ms, source, detail)

namespace {

namespace fs = std::filesystem;

/// CTest lets these properties overrule an exit code. The CMake module sets the variable on tests with one.
constexpr const char* overruled_variable = "WATCHDOG_GUARD_EXIT_CODE_OVERRULED";
constexpr double timing_tolerance = 0.02;

const std::map<std::string, std::string> report_files = {
    {"json", "report.json"}, {"junit", "report.xml"}, {"html", "report.html"}};

fs::path run_directory(const fs::path& directory) { return directory / "run"; }
fs::path setup_file(const fs::path& directory) { return run_directory(directory) / "setup"; }

struct Setup {
  std::optional<Limit> limit;  ///< Empty without a GPU.
  bool armed = false;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Setup, limit, armed)

/// The longest launch that is known to be harmless here.
double harmless_ms(const GpuWatchdog& watchdog) {
  const Limit limit = gpu_limit(watchdog);
  double ms = limit.ms;
  if (is_armed(watchdog.gpu, watchdog.settings) != false && limit.source != "measured") {
    ms = std::min(ms, watchdog.settings.limit_ms.value_or(windows_default_ms));
    // A raised TdrDelay is in force only after a reboot.
    if (watchdog.settings.has_tdr()) ms = std::min(ms, windows_default_ms);
  }
  return ms * (1 - default_margin);
}

/// Shows once for a GPU and driver that a launch as long as the budget survives and is timed right.
void confirm(int gpu_index, const GpuWatchdog& watchdog) {
  const double ms = harmless_ms(watchdog);
  const std::string launch = fmt::format("a launch of {} on {}", format_duration(ms), watchdog.gpu.name);
  if (watchdog.calibrations.longest_ms(Calibration::Outcome::confirmed) >= ms) {
    std::cout << "Confirmed earlier: " << launch << " survives and is timed right.\n";
    return;
  }
  // It should not be reset. If it is, the next ctest run must not do the same at once.
  std::optional<ResetGuard> guard;
  if (is_armed(watchdog.gpu, watchdog.settings) != false) guard.emplace().require_quiet_minute();
  auto run = run_timing_kernel(gpu_index, ms, Tracing::on, [](double, const Measurements&) { return false; });
  if (run.status != CUDA_SUCCESS) {
    if (guard) guard->note_reset_within(0);
    throw std::runtime_error(
        fmt::format("{} did not survive ({}); `watchdog-check calibrate` finds the real limit", launch,
                    run.status ? describe_status(*run.status) : "its process gave no result"));
  }
  if (!run.measurements.gaps.empty())
    throw std::runtime_error(launch + " was not timed: " + *run.measurements.gaps.begin());
  const double timed_ms = run.measurements.kernels[timing_kernel_name].max_ms;
  if (std::abs(timed_ms - ms) > timing_tolerance * ms) {
    throw std::runtime_error(fmt::format("{} was timed as {}; is another program using this GPU?", launch,
                                         format_duration(timed_ms)));
  }
  std::cout << fmt::format("Confirmed: {} survives, and was timed as {:.3f} ms.\n", launch, timed_ms);
  try {
    store_calibration(watchdog.gpu, {Calibration::Outcome::confirmed, ms});
  } catch (const std::system_error& error) {
    std::cout << "This will be repeated next time: " << error.what() << '\n';
  }
}

bool has_gpu() try { return !list_gpus().empty(); } catch (const NoGpu&) {
  return false;
}

/// Ends as the command did, so that CTest sees a crash as a crash.
int pass_on(int exit_code, int signal) {
  if (signal != 0) platform::end_abnormally(signal);
  return exit_code;
}

}  // namespace

int fixture_setup(const fs::path& directory, bool require_gpu) {
  fs::remove_all(run_directory(directory));
  for (const auto& [format, file] : report_files) fs::remove(directory / file);
  fs::create_directories(run_directory(directory));

  std::vector<GpuWatchdog> watchdogs;
  try {
    for (const Gpu& gpu : list_gpus()) watchdogs.push_back(inspect_watchdog(gpu));
  } catch (const NoGpu& error) {
    if (require_gpu)
      throw std::runtime_error(std::string("WATCHDOG_GUARD_REQUIRE_GPU is set, but ") + error.what());
    write_file(setup_file(directory), print_json(Setup{}));
    throw;
  }
  const MachineLimit machine = machine_limit(watchdogs);
  for (const auto& warning : machine.warnings) std::cout << warning << '\n';
  std::cout << fmt::format("Limit: {} ({}).\n", format_duration(machine.limit.ms), machine.limit.detail);
  for (std::size_t index = 0; index < watchdogs.size(); ++index)
    confirm(static_cast<int>(index), watchdogs[index]);
  write_file(setup_file(directory), print_json(Setup{machine.limit, machine.armed}));
  return 0;
}

int fixture_test(const fs::path& directory, const std::string& id, bool existing, RunOptions options) {
  std::optional<Setup> setup;  // Empty if ctest was told to leave the setup test out.
  if (fs::exists(setup_file(directory))) setup = read_json<Setup>(setup_file(directory), "fixture file");
  if (existing && !(setup ? setup->limit.has_value() : has_gpu())) {
    const auto status =
        supervise(options.command, Tracing::off, [](const Measurements&) { return false; }).status;
    return status ? pass_on(status->code, status->signal) : exit_code::unmeasured;
  }
  if (setup && !setup->limit) throw NoGpu("the fixture's setup found none");

  fs::create_directories(run_directory(directory));
  options.report = run_directory(directory) / (id + ".json");
  const auto fixed = setup ? std::optional(MachineLimit{*setup->limit, setup->armed}) : std::nullopt;
  const GuardedRun result = run_guarded(options, fixed);
  const bool failed = is_failure(result.run.verdict);
  const bool overruled = platform::get_environment(overruled_variable).has_value();

  // Nothing of ours may match, or spoil, the pattern of a test that passes.
  if (failed || !existing) std::cerr << text_report({result.run});
  if (!overruled) std::cerr << ctest_measurements(result.run);
  // No property of a test can turn a death by signal into a pass.
  if (failed) return pass_on(result.exit_code(), overruled ? SIGTERM : 0);
  return pass_on(result.exit_code(), result.signal);
}

int fixture_report(const fs::path& directory) {
  const auto files = list_files(run_directory(directory), ".json");
  std::vector<Run> runs = read_json_reports(files);
  fs::remove_all(run_directory(directory));
  if (runs.empty()) {
    std::cout << "No guarded test was measured.\n";
    return exit_code::no_gpu;
  }
  std::ranges::sort(runs, {}, &Run::name);
  for (const auto& [format, file] : report_files)
    write_file(directory / file, report_formats().at(format)(runs));
  const Run all = summarize(runs);
  std::cout << text_report(runs) << "  report: " << (directory / report_files.at("html")).string() << '\n'
            << ctest_measurements(all);
  return all.verdict == Verdict::no_kernels ? exit_code::no_gpu : exit_code_of(all.verdict);
}

}  // namespace watchdog::check
