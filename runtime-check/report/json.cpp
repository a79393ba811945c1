#include <algorithm>

#include "common/json_file.hpp"
#include "report/forecast.hpp"
#include "report/formats.hpp"

namespace watchdog::check {

using nlohmann::json;

static void to_json(json& out, const Kernel& kernel) {
  out = {{"name", kernel.name},
         {"launches", kernel.times.launches},
         {"max_ms", kernel.times.max_ms},
         {"grid", kernel.times.grid},
         {"max_ms_by_blocks", kernel.times.by_size},
         {"budget_ms", kernel.budget_ms},
         {"headroom", kernel.headroom()},
         {"unfinished", kernel.unfinished},
         {"forecast_blocks", forecast_blocks(kernel.times.by_size, kernel.budget_ms)}};
}

static void from_json(const json& in, Kernel& kernel) {
  in.at("name").get_to(kernel.name);
  in.at("launches").get_to(kernel.times.launches);
  in.at("max_ms").get_to(kernel.times.max_ms);
  in.at("grid").get_to(kernel.times.grid);
  in.at("max_ms_by_blocks").get_to(kernel.times.by_size);
  in.at("budget_ms").get_to(kernel.budget_ms);
  in.at("unfinished").get_to(kernel.unfinished);
  if (kernel.budget_ms <= 0 || kernel.times.max_ms < 0)
    throw std::runtime_error("a kernel's time or budget is impossible");
}

static void to_json(json& out, const Run& run) {
  out = {{"name", run.name},
         {"command", run.command},
         {"command_exit_code", run.command_exit_code},
         {"limit_ms", run.budget.limit.ms},
         {"limit_source", run.budget.limit.source},
         {"limit_detail", run.budget.limit.detail},
         {"margin", run.budget.margin},
         {"budget_ms", run.budget.ms()},
         {"slowdown", run.budget.slowdown},
         {"gpus", run.gpus},
         {"verdict", verdict_name(run.verdict)},
         {"problems", run.problems},
         {"notes", run.notes},
         {"kernels", run.kernels}};
}

static void from_json(const json& in, Run& run) {
  in.at("name").get_to(run.name);
  in.at("command").get_to(run.command);
  in.at("command_exit_code").get_to(run.command_exit_code);
  in.at("limit_ms").get_to(run.budget.limit.ms);
  in.at("limit_source").get_to(run.budget.limit.source);
  in.at("limit_detail").get_to(run.budget.limit.detail);
  in.at("margin").get_to(run.budget.margin);
  in.at("slowdown").get_to(run.budget.slowdown);
  in.at("gpus").get_to(run.gpus);
  in.at("problems").get_to(run.problems);
  in.at("notes").get_to(run.notes);
  in.at("kernels").get_to(run.kernels);
  const auto* verdict = std::ranges::find(verdict_names, in.at("verdict").get<std::string>());
  if (verdict == std::end(verdict_names)) throw std::runtime_error("its verdict is unknown");
  run.verdict = static_cast<Verdict>(verdict - verdict_names);
  if (run.budget.limit.ms <= 0 || run.budget.ms() <= 0)
    throw std::runtime_error("its limit or margin is impossible");
}

namespace {

struct ReportFile {
  std::vector<Run> runs;
};

void from_json(const json& in, ReportFile& file) {
  file.runs = in.contains("runs") ? in.at("runs").get<std::vector<Run>>() : std::vector{in.get<Run>()};
  if (file.runs.empty()) throw std::runtime_error("it has no runs");
}

}  // namespace

std::string json_report(const std::vector<Run>& runs) {
  json document = summarize(runs);
  if (runs.size() > 1) document["runs"] = runs;
  return print_json(document);
}

std::vector<Run> read_json_reports(const std::vector<std::filesystem::path>& files) {
  std::vector<Run> runs;
  for (const auto& file : files) {
    std::ranges::move(read_json<ReportFile>(file, "watchdog-check report").runs, std::back_inserter(runs));
  }
  return runs;
}

}  // namespace watchdog::check
