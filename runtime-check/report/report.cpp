#include "report/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/exit_code.hpp"
#include "limits/quantities.hpp"

namespace watchdog::check {

std::string_view verdict_label(Verdict verdict) {
  constexpr std::string_view labels[] = {"no GPU",      "no kernels", "pass",     "could not measure",
                                         "over budget", "killed",     "timed out"};
  return labels[static_cast<int>(verdict)];
}

int exit_code_of(Verdict verdict) {
  if (verdict == Verdict::no_gpu) return exit_code::no_gpu;
  if (verdict == Verdict::unmeasured) return exit_code::unmeasured;
  return is_failure(verdict) ? exit_code::over_budget : 0;
}

std::vector<Kernel> worst_first(const std::vector<Kernel>& kernels) {
  std::map<std::pair<std::string, double>, Kernel> merged;
  for (const Kernel& kernel : kernels) {
    const auto [entry, is_new] = merged.try_emplace({kernel.name, kernel.budget_ms}, kernel);
    if (is_new) continue;
    entry->second.times.merge(kernel.times);
    entry->second.unfinished |= kernel.unfinished;
  }
  std::vector<Kernel> sorted;
  sorted.reserve(merged.size());
  for (auto& [key, kernel] : merged) sorted.push_back(std::move(kernel));
  std::ranges::sort(sorted, {}, [](const Kernel& kernel) {
    return std::pair(kernel.headroom(), std::string_view(kernel.name));
  });
  return sorted;
}

Run summarize(const std::vector<Run>& runs) {
  if (runs.size() == 1) return runs.front();
  Run all{.name = count_of(runs.size(), "run", "runs"),
          .verdict = std::ranges::max_element(runs, {}, &Run::verdict)->verdict};
  // A run without kernels was held to nothing, so its limit counts last.
  all.budget = std::ranges::min_element(runs, {}, [](const Run& run) {
                 return std::pair(run.kernels.empty(), run.budget.ms());
               })->budget;
  std::set<Gpu> gpus;
  for (const Run& run : runs) {
    for (const auto& problem : run.problems) all.problems.push_back(run.name + ": " + problem);
    for (const auto& note : run.notes) all.notes.push_back(run.name + ": " + note);
    all.kernels.insert(all.kernels.end(), run.kernels.begin(), run.kernels.end());
    gpus.insert(run.gpus.begin(), run.gpus.end());
  }
  all.gpus.assign(gpus.begin(), gpus.end());
  all.kernels = worst_first(all.kernels);
  return all;
}

std::string count_of(std::uint64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

std::string format_grid(const Dimensions& grid) {
  const int shown = grid[2] != 1 ? 3 : grid[1] != 1 ? 2 : 1;
  return fmt::format("{}", fmt::join(grid.begin(), grid.begin() + shown, "x"));
}

std::string format_longest(const Kernel& kernel) {
  return fmt::format("{}{}", kernel.unfinished ? ">" : "", format_duration(kernel.times.max_ms));
}

std::string format_headroom(const Kernel& kernel) {
  // Rounded down, so that a launch just over the budget does not show 0%.
  return fmt::format("{}{:.0f}%", kernel.unfinished ? "<" : "", std::floor(kernel.headroom() * 100 + 1e-9));
}

std::string format_budget(const Budget& budget) {
  return fmt::format("limit {} ({}); budget {} after a {:g}% margin{}", format_duration(budget.limit.ms),
                     budget.limit.detail, format_duration(budget.ms()), budget.margin * 100,
                     budget.slowdown == 1 ? "" : fmt::format("; times multiplied by {:g}", budget.slowdown));
}

}  // namespace watchdog::check
