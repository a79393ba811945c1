#include <fmt/format.h>

#include <algorithm>

#include "report/forecast.hpp"
#include "report/formats.hpp"

namespace watchdog::check {
namespace {

constexpr std::size_t most_rows = 10;
/// Names from template libraries run to thousands of characters. Problems and files give them in full.
constexpr std::size_t longest_name = 100;

std::string table(const std::vector<Kernel>& kernels) {
  if (kernels.empty()) return "";
  const auto row = [](const auto&... cells) {
    return fmt::format("  {:>9}  {:>8}  {:>9}  {:>10}  {}\n", cells...);
  };
  std::string text = row("longest", "headroom", "launches", "grid", "kernel");
  for (std::size_t i = 0; i < std::min(kernels.size(), most_rows); ++i) {
    const Kernel& kernel = kernels[i];
    text +=
        row(format_longest(kernel), format_headroom(kernel), kernel.times.launches,
            format_grid(kernel.times.grid),
            kernel.name.size() > longest_name ? kernel.name.substr(0, longest_name) + "..." : kernel.name);
  }
  if (kernels.size() > most_rows)
    text += fmt::format("  and {} with more headroom\n", kernels.size() - most_rows);
  return text;
}

std::string headline(const Run& all) {
  std::uint64_t launches = 0;
  for (const Kernel& kernel : all.kernels) launches += kernel.times.launches;
  return fmt::format("watchdog-check: {}: {} of {}\n", verdict_label(all.verdict),
                     count_of(launches, "launch", "launches"),
                     count_of(all.kernels.size(), "kernel", "kernels"));
}

}  // namespace

std::string text_report(const std::vector<Run>& runs) {
  const Run all = summarize(runs);
  std::string text = all.verdict == Verdict::no_gpu ? "watchdog-check: skipped: no GPU\n" : headline(all);
  for (const auto& problem : all.problems) text += "  error: " + problem + "\n";
  for (const auto& note : all.notes) text += "  note: " + note + "\n";
  if (all.verdict == Verdict::no_gpu) return text;

  std::set<std::string> budgets = {format_budget(all.budget)};
  for (const Run& run : runs) {
    if (!run.kernels.empty()) budgets.insert(format_budget(run.budget));
  }
  for (const auto& budget : budgets) text += "  " + budget + "\n";
  text += table(all.kernels);
  for (std::size_t i = 0; i < std::min(all.kernels.size(), most_rows); ++i) {
    if (const auto forecast = describe_forecast(all.kernels[i])) text += "  forecast: " + *forecast + "\n";
  }
  if (const auto idle = std::ranges::count(runs, Verdict::no_kernels, &Run::verdict);
      idle > 0 && runs.size() > 1) {
    text += fmt::format("  note: {} of {} launched no kernel\n", idle, all.name);
  }
  if (all.verdict >= Verdict::over_budget) {
    text +=
        "  remedy: split long work with watchdog_guard/slices.cuh; bound a loop with "
        "watchdog_guard/deadline.cuh\n";
  }
  return text;
}

}  // namespace watchdog::check
