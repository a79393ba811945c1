#include <llvm/Support/Parallel.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/raw_ostream.h>
#include <malloc.h>

#include "fix/apply.hpp"
#include "lsp/server.hpp"
#include "model/paths.hpp"
#include "model/usage_error.hpp"
#include "project/settings_file.hpp"
#include "report/baseline.hpp"
#include "report/writers.hpp"
#include "tool/command_line.hpp"

namespace watchdog::lint {
namespace {

enum ExitCode { clean = 0, has_findings = 1, trouble = 2 };

bool wants_colors(const llvm::raw_fd_ostream& stream) {
  return stream.has_colors() && llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty();
}

Settings settings_for(const CommandLine& line, const std::string& path) {
  Settings settings = read_settings(canonical_path(path));
  if (!line.baseline.empty()) settings.baseline = line.baseline;
  settings.strict |= line.strict;
  settings.explain = line.explain;
  settings.checks = line.checks.value_or(settings.checks);
  return settings;
}

void show_progress(std::size_t done, std::size_t needed) {
  llvm::errs() << "\r\x1b[K";
  if (done < needed) llvm::errs() << '[' << done << '/' << needed << "] parsing";
}

void write_report(const Report& report, const CommandLine& line) {
  const std::string name = line.output.empty() ? "-" : line.output;
  std::error_code error;
  llvm::raw_fd_ostream out(name, error);
  if (!error) {
    out.enable_colors(wants_colors(out));
    const std::map<std::string, decltype(&write_text)> writers{
        {"text", write_text}, {"json", write_json}, {"sarif", write_sarif}, {"gitlab", write_gitlab}};
    writers.at(line.format)(report, line.explain, out);
    out.flush();
    error = out.error();
    out.clear_error();
  }
  if (error) throw UsageError("cannot write '" + name + "': " + error.message());
}

ExitCode exit_code(const Report& report, const std::string& fail_on) {
  if (llvm::any_of(report.files, [](const FileReport& file) { return file.status != Status::ok; }))
    return trouble;
  const auto fails = [&](const Finding& finding) {
    return fail_on == "warning" || (fail_on == "error" && info(finding.rule).severity == Severity::error);
  };
  return llvm::any_of(report.findings, fails) ? has_findings : clean;
}

ExitCode run(CommandLine line) {
  llvm::parallel::strategy = llvm::hardware_concurrency(line.resources.jobs);
  if (line.lsp)
    return serve(line.request, line.resources, std::bind_front(settings_for, line)) ? clean : has_findings;
  llvm::errs().enable_colors(wants_colors(llvm::errs()));
  if (llvm::errs().has_colors()) line.resources.progress = show_progress;
  const Settings settings = settings_for(line, line.request.paths.empty() ? "." : line.request.paths.front());
  line.resources.is_last_run = !line.fix;
  Report report;
  do {
    report = analyse(line.request, settings, line.resources);
    if (!settings.baseline.empty() && line.write_baseline.empty())
      drop_baselined(settings.baseline, report.findings);
  } while (line.fix && apply_fixes(report.findings, llvm::errs()));
  if (!line.write_baseline.empty()) {
    write_baseline(line.write_baseline, report.findings);
    llvm::errs() << "watchdog-lint: findings accepted in " << line.write_baseline << ": "
                 << report.findings.size() << '\n';
    report.findings.clear();
  }

  write_report(report, line);
  write_summary(report, llvm::errs());
  return exit_code(report, line.fail_on);
}

}  // namespace
}  // namespace watchdog::lint

int main(int argc, char** argv) {
  using namespace watchdog::lint;
  // Clang's threads would otherwise grow their heaps a page at a time, with a system call for each.
  mallopt(M_TOP_PAD, 64 << 20);
  try {
    auto parsed = parse_command_line({argv + 1, argv + argc});
    if (auto* line = std::get_if<CommandLine>(&parsed)) return run(std::move(*line));
    llvm::outs() << std::get<std::string>(parsed);
    return clean;
  } catch (const std::exception& error) {
    llvm::errs() << "watchdog-lint: error: " << error.what() << '\n';
    return trouble;
  }
}
