// One page with no script and no outside resource. Each kernel is a bar on a logarithmic time axis.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "limits/quantities.hpp"
#include "report/forecast.hpp"
#include "report/formats.hpp"
#include "report/markup.hpp"

namespace watchdog::check {
namespace {

constexpr std::string_view style = R"(
:root { color-scheme: light dark; --good: #2e8555; --bad: #d63a2f; --warn: #c27c00; --line: #8884; }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 75rem; margin: 2rem auto; padding: 0 1rem; }
table { border-collapse: collapse; width: 100%; }
th, td { border-bottom: 1px solid var(--line); padding: .35rem .6rem; text-align: left; }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.name { font-family: ui-monospace, monospace; font-size: 13px; overflow-wrap: anywhere; }
.name div { max-height: 4.4em; overflow-y: auto; }
li { overflow-wrap: anywhere; }
.good { color: var(--good); } .bad { color: var(--bad); } .warn { color: var(--warn); }
.plot { position: relative; width: 42%; min-width: 18rem; padding: 0; }
.plot * { position: absolute; }
.bar { left: 0; top: calc(50% - .45rem); height: .9rem; background: currentColor; }
.rule { top: 0; bottom: 0; border-left: 2px solid; }
.budget { border-left-style: dashed; }
.tick { bottom: .35rem; transform: translateX(-50%); font-size: 12px; font-weight: 400; white-space: nowrap; }
)";

/// Whole decades, from below the shortest kernel to above the longest kernel and limit.
class Axis {
 public:
  Axis(const std::vector<Kernel>& kernels, double limit_ms) {
    double shortest = limit_ms / 100;
    double longest = limit_ms;
    for (const Kernel& kernel : kernels) {
      shortest = std::min({shortest, kernel.times.max_ms, kernel.budget_ms});
      longest = std::max({longest, kernel.times.max_ms, kernel.budget_ms});
    }
    last_ = static_cast<int>(std::ceil(std::log10(longest) + 0.1));
    first_ = static_cast<int>(std::max(std::floor(std::log10(shortest) - 0.1), last_ - 8.0));
  }

  double percent(double ms) const {
    return std::clamp(100 * (std::log10(ms) - first_) / (last_ - first_), 0.5, 100.0);
  }

  std::string ticks() const {
    std::string html;
    for (int decade = first_ + 1; decade < last_; ++decade) {
      const double ms = std::pow(10, decade);
      html += fmt::format(R"(<span class="tick" style="left:{:.1f}%">{}</span>)", percent(ms),
                          format_duration(ms));
    }
    return html;
  }

 private:
  int first_;
  int last_;
};

std::string_view colour(Verdict verdict) {
  if (verdict == Verdict::pass) return "good";
  return verdict >= Verdict::over_budget ? "bad" : "warn";
}

std::string list(std::string_view title, const std::vector<std::string>& items) {
  if (items.empty()) return "";
  std::string html = fmt::format("<h2>{}</h2>\n<ul>\n", title);
  for (const auto& item : items) html += "<li>" + escape_markup(item) + "</li>\n";
  return html + "</ul>\n";
}

std::string kernel_table(const Run& all, const std::vector<Run>& runs) {
  if (all.kernels.empty()) return "";
  std::map<double, double> limit_of_budget;
  for (const Run& run : runs) limit_of_budget[run.budget.ms()] = run.budget.limit.ms;
  const Axis axis(all.kernels, all.budget.limit.ms);
  std::string html = fmt::format(
      R"(<h2>Kernels</h2>
<p>A bar is a kernel's longest launch, on a logarithmic scale. The <span class="warn">dashed line</span> is its
budget and the <span class="bad">solid line</span> its limit.</p>
<table><tr><th>Kernel<th class="number">Launches<th class="number">Grid<th class="number">Longest)"
      R"(<th class="number">Headroom<th class="plot">{}</tr>)"
      "\n",
      axis.ticks());
  for (const Kernel& kernel : all.kernels) {
    html += fmt::format(
        R"(<tr><td class="name"><div>{0}</div><td class="number">{1}<td class="number">{2}<td class="number">{3})"
        R"(<td class="number {5}">{4}<td class="plot"><div class="bar {5}" style="width:{6:.1f}%"></div>)"
        R"(<div class="rule budget warn" style="left:{7:.1f}%"></div><div class="rule bad" style="left:{8:.1f}%"></div></tr>)"
        "\n",
        escape_markup(kernel.name), kernel.times.launches, format_grid(kernel.times.grid),
        escape_markup(format_longest(kernel)), escape_markup(format_headroom(kernel)),
        kernel.headroom() < 0 || kernel.unfinished ? "bad" : "good", axis.percent(kernel.times.max_ms),
        axis.percent(kernel.budget_ms), axis.percent(limit_of_budget[kernel.budget_ms]));
  }
  return html + "</table>\n";
}

std::string run_table(std::vector<Run> runs) {
  std::ranges::sort(runs, [](const Run& left, const Run& right) {
    return std::tie(right.verdict, left.name) < std::tie(left.verdict, right.name);
  });
  std::string html =
      "<h2>Runs</h2>\n<table><tr><th>Run<th>Verdict<th class=\"number\">Longest<th>Held to</tr>\n";
  for (const Run& run : runs) {
    html += fmt::format(R"(<tr><td class="name">{}<td class="{}">{}<td class="number">{}<td>{}</tr>)"
                        "\n",
                        escape_markup(run.name), colour(run.verdict), verdict_label(run.verdict),
                        run.kernels.empty() ? "" : escape_markup(format_longest(run.kernels.front())),
                        escape_markup(format_budget(run.budget)));
  }
  return html + "</table>\n";
}

}  // namespace

std::string html_report(const std::vector<Run>& runs) {
  const Run all = summarize(runs);
  std::vector<std::string> forecasts;
  for (const Kernel& kernel : all.kernels) {
    if (const auto forecast = describe_forecast(kernel)) forecasts.push_back(*forecast);
  }
  std::string gpus;
  for (const Gpu& gpu : all.gpus) gpus += fmt::format("{}, driver {}. ", gpu.name, gpu.driver);
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>WatchdogGuard: {0}</title>
<style>{1}</style>
<h1>WatchdogGuard: <span class="{2}">{0}</span></h1>
<p>{3}</p>
{4}{5}{6}{7}{8}</html>
)",
                     verdict_label(all.verdict), style, colour(all.verdict), escape_markup(gpus),
                     list("Problems", all.problems), kernel_table(all, runs), list("Forecasts", forecasts),
                     run_table(runs), list("Notes", all.notes));
}

}  // namespace watchdog::check
