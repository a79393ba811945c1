#include "run/verdict.hpp"

#include <cuda.h>
#include <fmt/format.h>

#include <algorithm>
#include <boost/core/demangle.hpp>

#include "limits/quantities.hpp"

namespace watchdog::check {
namespace {

std::string demangle(const std::string& name) {
  // An extern "C" kernel called `f` is not the type `float`.
  return name.starts_with("_Z") ? boost::core::demangle(name.c_str()) : name;
}

std::string describe(const RunningKernel& kernel) {
  std::vector<std::string> names;
  std::ranges::transform(kernel.names, std::back_inserter(names), demangle);
  if (names.size() != 1) return fmt::format("one of {}", fmt::join(names, ", "));
  return fmt::format("{} with grid {}", names.front(), format_grid(kernel.grid));
}

void add_problem(Run& run, Verdict verdict, std::string message) {
  run.verdict = std::max(run.verdict, verdict);
  run.problems.push_back(std::move(message));
}

void add_unfinished(Run& run, const RunningKernel& running) {
  if (running.names.size() != 1) return;
  Kernel kernel{.name = demangle(*running.names.begin()), .budget_ms = run.budget.ms(), .unfinished = true};
  kernel.times = {.launches = 1, .max_ms = running.at_least_ms * run.budget.slowdown, .grid = running.grid};
  run.kernels.push_back(kernel);
}

void judge_times(Run& run, const Measurements& measurements) {
  for (auto [name, times] : measurements.kernels) {
    times.max_ms *= run.budget.slowdown;
    for (auto& [blocks, ms] : times.by_size) ms *= run.budget.slowdown;
    run.kernels.push_back({demangle(name), times, run.budget.ms()});
  }
  for (const Kernel& kernel : worst_first(run.kernels)) {
    if (kernel.headroom() >= 0) break;
    add_problem(run, Verdict::over_budget,
                fmt::format("{} with grid {} took {}, over the budget of {} for this limit", kernel.name,
                            format_grid(kernel.times.grid), format_duration(kernel.times.max_ms),
                            format_duration(kernel.budget_ms)));
  }
}

void judge_fault(Run& run, const Fault& fault) {
  const std::string subject = fault.kernel ? describe(*fault.kernel) : "a kernel";
  const double ms = fault.kernel ? fault.kernel->at_least_ms : 0;
  const std::string after = ms >= 1 ? " after at least " + format_duration(ms) : "";
  if (fault.kernel) add_unfinished(run, *fault.kernel);
  if (fault.status == CUDA_ERROR_LAUNCH_TIMEOUT) {
    add_problem(run, Verdict::timed_out,
                fmt::format("the GPU's watchdog ended {}{} (CUDA error 702)", subject, after));
  } else {
    // A reset on Windows can also show as error 719 or 999.
    add_problem(run, ms * run.budget.slowdown > run.budget.ms() ? Verdict::over_budget : Verdict::unmeasured,
                fmt::format("CUDA error {} ended {}{}", fault.status, subject, after));
  }
}

void judge_refusals(Run& run, const Measurements& measurements) {
  for (const auto& [name, refusals] : measurements.refusals) {
    const std::string fact =
        fmt::format("CUDA refused {} of {} with error {}", count_of(refusals.count, "launch", "launches"),
                    demangle(name), refusals.status);
    if (refusals.noticed < refusals.count) {
      add_problem(run, Verdict::unmeasured, fact + ", and the program ignored it");
    } else {
      run.notes.push_back(fact + ", and the program read the error");
    }
  }
}

}  // namespace

bool must_kill(const Measurements& measurements, const Rules& rules) {
  return measurements.running && measurements.running->at_least_ms >= rules.kill_after_ms;
}

Run judge(const Measurements& measurements, const Rules& rules, bool killed) {
  Run run{.budget = rules.budget, .gpus = {measurements.gpus.begin(), measurements.gpus.end()}};
  judge_times(run, measurements);
  const auto& running = measurements.running;
  if (killed) {
    add_unfinished(run, *running);
    add_problem(run, Verdict::killed,
                fmt::format("{} was still running after {}, so the command was ended (--kill-after {})",
                            describe(*running), format_duration(running->at_least_ms),
                            format_duration(rules.kill_after_ms)));
  }
  if (measurements.fault) judge_fault(run, *measurements.fault);
  if (run.verdict == Verdict::pass && running && !measurements.gaps.empty() &&
      running->at_least_ms * run.budget.slowdown > run.budget.ms()) {
    add_unfinished(run, *running);
    add_problem(run, Verdict::over_budget,
                fmt::format("{} was still running after {}, over the budget of {} for this limit",
                            describe(*running), format_duration(running->at_least_ms * run.budget.slowdown),
                            format_duration(run.budget.ms())));
  }
  judge_refusals(run, measurements);
  for (const auto& gap : measurements.gaps) add_problem(run, Verdict::unmeasured, gap);

  if (run.kernels.empty() && run.problems.empty()) {
    if (rules.allow_no_kernels) {
      run.verdict = Verdict::no_kernels;
    } else {
      add_problem(run, Verdict::unmeasured,
                  "no kernel was seen: the command launched none, or dropped CUDA_INJECTION64_PATH from its "
                  "environment");
    }
  }
  run.kernels = worst_first(run.kernels);
  return run;
}

}  // namespace watchdog::check
