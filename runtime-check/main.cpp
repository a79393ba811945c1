// The command line of watchdog-check.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>

#include "commands/commands.hpp"
#include "common/driver.hpp"
#include "common/exit_code.hpp"
#include "limits/quantities.hpp"
#include "report/formats.hpp"
#include "run/timing_process.hpp"

namespace watchdog::check {
namespace {

constexpr const char* examples = R"(Examples:
  watchdog-check probe
  watchdog-check run -- ./app --size 4096
  watchdog-check run --platform windows --slowdown 4 --report app.json -- python train.py
  watchdog-check report reports/ --format html --output report.html

Exit codes: 124 over budget, killed or timed out; 125 could not measure; 77 no GPU; 2 wrong usage.
Otherwise `run` exits as its command did.)";

/// An option whose text `parse` turns into `value`, or refuses.
template <typename Value, typename Parse>
CLI::Option* add_parsed(CLI::App& app, const std::string& name, const std::string& type, Value& value,
                        Parse parse, const std::string& help) {
  const auto store = [&value, name, parse](const std::string& text) {
    try {
      value = parse(text);
    } catch (const std::invalid_argument& error) {
      throw CLI::ValidationError(name, error.what());
    }
  };
  return app.add_option_function<std::string>(name, store, help)->type_name(type);
}

std::filesystem::path parse_path(const std::string& text) {
  if (text.empty()) throw std::invalid_argument("the file name is empty");
  return text;
}

void add_run_options(CLI::App& app, RunOptions& options) {
  const auto given_limit = [](const std::string& text) {
    return Limit{parse_duration_ms(text), "option", "given by --limit"};
  };
  const auto platform_limit = [](const std::string& name) { return platform_limits().at(name); };
  auto* limit = add_parsed(app, "--limit", "TIME", options.limit, given_limit,
                           "The watchdog's limit. Default: this GPU's, or 2s if it has none");
  add_parsed(app, "--platform", "NAME", options.limit, platform_limit, "Take the limit of this platform")
      ->check(CLI::IsMember(platform_limits()))
      ->excludes(limit);
  add_parsed(app, "--margin", "PERCENT", options.margin, parse_margin,
             "The budget is the limit less this. Default: 20%");
  add_parsed(app, "--kill-after", "TIME", options.kill_after_ms, parse_duration_ms,
             "End the command when a kernel has run this long. Default: the limit where a watchdog is armed, "
             "else five times it");
  add_parsed(app, "--slowdown", "FACTOR", options.slowdown, parse_factor,
             "Multiply the times, to stand for a weaker card");
  app.add_flag("--allow-no-kernels", options.allow_no_kernels,
               "Do not fail a command that launches no kernel");
  app.add_option("--name", options.name, "What reports call this run. Default: the command");
}

/// Options and commands of the whole program. A command's callback only says what to do after parsing.
class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "watchdog-check " WATCHDOG_GUARD_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer(examples);
    add_probe();
    add_calibrate();
    add_run();
    add_report();
    add_internal_commands();
  }

  int execute(std::vector<std::string> arguments) {
    // What follows "--" is the user's command, and must reach it untouched.
    const auto separator = std::ranges::find(arguments, "--");
    if (separator != arguments.end()) run_.command.assign(separator + 1, arguments.end());
    arguments.erase(separator, arguments.end());
    std::ranges::reverse(arguments);
    try {
      app_.parse(arguments);
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::ParseError& error) {
      throw UsageError(error.what() + std::string(takes_command_ && run_.command.empty()
                                                      ? "; the command goes after --"
                                                      : ""));
    }
    if (!action_) throw UsageError("name a command: probe, calibrate, run or report (see --help)");
    if (takes_command_ && run_.command.empty()) throw UsageError("name the command to run after --");
    if (!takes_command_ && !run_.command.empty()) throw UsageError("only `run` takes a command after --");
    return action_();
  }

 private:
  CLI::App& add_command(const std::string& name, const std::string& help,
                        const std::function<int()>& action) {
    return *app_.add_subcommand(name, help)->callback([this, action] { action_ = action; });
  }

  void accept_command(CLI::App& command) {
    command.preparse_callback([this](std::size_t) { takes_command_ = true; });
    add_run_options(command, run_);
  }

  void add_probe() {
    auto& command = add_command("probe", "Show each GPU's watchdog, its limit and the remedies",
                                [this] { return probe(probe_format_ == "json"); });
    command.add_option("--format", probe_format_)->check(CLI::IsMember({"text", "json"}));
  }

  void add_calibrate() {
    auto& command = add_command("calibrate", "Measure the real limit by letting the system end a kernel",
                                [this] { return calibrate(calibrate_); });
    add_parsed(command, "--max", "TIME", calibrate_.max_ms, parse_duration_ms,
               "How long the kernel runs at most. Default: 20s");
    add_parsed(command, "--emulate", "TIME", calibrate_.emulate_ms, parse_duration_ms,
               "Let the tracer end the kernel at this time, in place of a system's watchdog");
    command.add_option("--gpu", calibrate_.gpu_index, "The GPU's number, as probe shows it")
        ->check(CLI::Range(0, 1023));
    command.add_flag("--yes", calibrate_.yes, "Do not ask before provoking a reset");
  }

  void add_run() {
    auto& command =
        add_command("run", "Time every kernel of the command after --", [this] { return run(run_); });
    accept_command(command);
    add_parsed(command, "--report", "FILE", run_.report, parse_path, "Write a JSON report");
  }

  void add_report() {
    auto& command =
        add_command("report", "Merge JSON reports, and convert them", [this] { return report(report_); });
    command
        .add_option_function<std::vector<std::string>>(
            "FILE_OR_DIR", [this](const auto& names) { report_.inputs.assign(names.begin(), names.end()); },
            "Reports, or folders of them")
        ->required();
    command.add_option("--format", report_.format)->check(CLI::IsMember(report_formats()));
    add_parsed(command, "--output", "FILE", report_.output, parse_path, "Default: standard output");
  }

  /// For the CMake module and for watchdog-check itself. An empty group hides them from --help.
  void add_internal_commands() {
    const auto add_internal = [this](const std::string& name,
                                     const std::function<int()>& action) -> CLI::App& {
      auto& command = *add_command(name, "", action).group("");
      command.add_option("DIRECTORY", directory_)->required();
      return command;
    };
    add_internal("fixture-setup", [this] {
      return fixture_setup(directory_, require_gpu_);
    }).add_flag("--require-gpu", require_gpu_);
    auto& test =
        add_internal("fixture-test", [this] { return fixture_test(directory_, test_id_, existing_, run_); });
    test.add_option("ID", test_id_)->required();
    test.add_flag("--existing", existing_);
    accept_command(test);
    add_internal("fixture-report", [this] { return fixture_report(directory_); });
    auto& timing = add_internal(timing_kernel_command, [this] {
      timing_kernel_main(calibrate_.gpu_index, calibrate_.max_ms, directory_);
      return 0;
    });
    timing.add_option("GPU", calibrate_.gpu_index)->required();
    timing.add_option("MILLISECONDS", calibrate_.max_ms)->required();
  }

  CLI::App app_{"Finds CUDA kernels that run too long for a GPU's watchdog.", "watchdog-check"};
  std::function<int()> action_;
  bool takes_command_ = false;
  std::string probe_format_ = "text";
  CalibrateOptions calibrate_;
  RunOptions run_;
  ReportOptions report_;
  std::string directory_;
  std::string test_id_;
  bool existing_ = false;
  bool require_gpu_ = false;
};

int fail(const char* prefix, const std::exception& error, int code) {
  std::cerr << "watchdog-check: " << prefix << error.what() << '\n';
  return code;
}

int execute(int argc, char** argv) try {
  const int code = CommandLine().execute(platform::arguments(argc, argv));
  if (!std::cout.flush()) throw UsageError("cannot write to standard output");
  return code;
} catch (const UsageError& error) {
  return fail("error: ", error, exit_code::usage);
} catch (const NoGpu& error) {
  return fail("skipped: no GPU: ", error, exit_code::no_gpu);
} catch (const std::exception& error) {
  return fail("could not measure: ", error, exit_code::unmeasured);
}

}  // namespace
}  // namespace watchdog::check

int main(int argc, char** argv) {
  namespace platform = watchdog::check::platform;
  const int code = watchdog::check::execute(argc, argv);
  if (platform::interruption() != 0) platform::end_abnormally(platform::interruption());
  return code;
}
