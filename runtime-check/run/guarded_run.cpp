#include "run/guarded_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/driver.hpp"
#include "common/exit_code.hpp"
#include "common/files.hpp"
#include "report/formats.hpp"
#include "run/supervisor.hpp"
#include "run/verdict.hpp"

namespace watchdog::check {
namespace {

/// Where nothing will reset the GPU, a slow kernel may finish, so that its real time is known.
constexpr double unarmed_kill_factor = 5;

Rules rules_for(const RunOptions& options, const MachineLimit& machine) {
  const Limit limit = options.limit.value_or(machine.limit);
  return {
      .budget = {limit, options.margin, options.slowdown},
      .kill_after_ms = options.kill_after_ms.value_or(limit.ms * (machine.armed ? 1 : unarmed_kill_factor)),
      .allow_no_kernels = options.allow_no_kernels};
}

GuardedRun measure(const RunOptions& options, const std::optional<MachineLimit>& fixed) {
  driver_library();  // With no driver, the command is not even started.
  MachineLimit machine = fixed.value_or(machine_limit({}));
  std::vector<GpuWatchdog> watchdogs;
  const auto adopt = [&](const auto& gpus) {
    if (fixed || gpus.size() == watchdogs.size()) return;
    watchdogs.clear();
    std::ranges::transform(gpus, std::back_inserter(watchdogs), inspect_watchdog);
    machine = machine_limit(watchdogs);
  };
  const auto [measurements, status, stopped] =
      supervise(options.command, Tracing::on, [&](const Measurements& so_far) {
        adopt(so_far.gpus);
        return must_kill(so_far, rules_for(options, machine));
      });
  adopt(measurements.gpus);
  if (!fixed && watchdogs.empty() && measurements.kernels.empty()) adopt(list_gpus());

  Run run = judge(measurements, rules_for(options, machine), stopped);
  run.notes.insert(run.notes.end(), machine.warnings.begin(), machine.warnings.end());
  if (status) run.command_exit_code = status->code;
  if (status && status->signal != 0) {
    run.notes.push_back(fmt::format("the command was ended by signal {}", status->signal));
  } else if (status && status->code != 0) {
    run.notes.push_back(fmt::format("the command exited with code {}", status->code));
  }
  return {run, status ? status->signal : 0};
}

}  // namespace

int GuardedRun::exit_code() const {
  const int of_verdict = exit_code_of(run.verdict);
  return of_verdict != 0 ? of_verdict : run.command_exit_code.value_or(exit_code::unmeasured);
}

GuardedRun run_guarded(const RunOptions& options, const std::optional<MachineLimit>& fixed) {
  const auto complete = [&](Run& run) {
    run.command = options.command;
    run.name = options.name.empty() ? fmt::format("{}", fmt::join(options.command, " ")) : options.name;
  };
  const auto save = [&](const Run& run) { write_file(*options.report, json_report({run})); };
  const Budget budget = rules_for(options, fixed.value_or(machine_limit({}))).budget;

  // Should this process be killed, the report must not be an earlier run's pass.
  GuardedRun result{
      {.budget = budget, .verdict = Verdict::unmeasured, .problems = {"the run did not reach its end"}}};
  complete(result.run);
  if (options.report) {
    with_user_file([&] {
      if (!std::filesystem::is_other(*options.report)) save(result.run);  // A pipe can take only one report.
    });
  }
  try {
    result = measure(options, fixed);
  } catch (const NoGpu& error) {
    result.run = {.budget = budget, .verdict = Verdict::no_gpu, .notes = {error.what()}};
  }
  complete(result.run);
  if (options.report) save(result.run);
  return result;
}

}  // namespace watchdog::check
