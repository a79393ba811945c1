#include "tool/command_line.hpp"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

#include <CLI/CLI.hpp>

#include "model/embedded.hpp"
#include "model/usage_error.hpp"

namespace watchdog::lint {
namespace {

std::string footer() {
  std::string text = R"(Examples:
  watchdog-lint -p build                 the whole project, with its own flags
  watchdog-lint src/solver.cu            one file; finds compile_commands.json by itself
  watchdog-lint src -- -Iinclude -DFAST  a folder, with nvcc flags instead of a database
  watchdog-lint --fix src                insert the missing launch checks
  watchdog-lint --write-baseline b.json  accept today's findings; then --baseline b.json
  watchdog-lint --explain=unbounded-loop what a rule means, and how to mend it

Exit code: 0 clean, 1 findings, 2 wrong usage or a file that could not be read in full.

Rules:)";
  for (const RuleInfo& rule : all_rules) text.append("\n  ").append(rule.name);
  return text;
}

std::string rule_page(const std::string& rule) {
  const std::string_view page =
      embedded_file((rule.starts_with("watchdog-") ? "" : "watchdog-") + rule + ".md");
  if (page.empty()) throw UsageError("no rule is named '" + rule + "'; --help lists the rules");
  return std::string(page);
}

void read_shard(llvm::StringRef text, Request& request) {
  const auto [part, parts] = text.split('/');
  if (part.getAsInteger(10, request.shard) || parts.getAsInteger(10, request.shards) || request.shard == 0 ||
      request.shard > request.shards)
    throw UsageError("--shard takes I/N with I from 1 to N, such as 2/4, not '" + text.str() + "'");
  --request.shard;
}

std::string default_cache_dir() {
  llvm::SmallString<128> directory;
  return llvm::sys::path::cache_directory(directory) ? std::string(directory) + "/watchdog-guard/lint" : "";
}

}  // namespace

std::variant<CommandLine, std::string> parse_command_line(std::vector<std::string> arguments) {
  CommandLine line;
  if (const auto dashes = std::ranges::find(arguments, "--"); dashes != arguments.end()) {
    line.request.nvcc_flags.emplace(dashes + 1, arguments.end());
    arguments.erase(dashes, arguments.end());
  }
  // The rule is optional, so only '=' can give it: in "--explain a.cu" the second word is a path.
  for (llvm::StringRef argument : arguments) {
    if (argument.consume_front("--explain=")) return rule_page(argument.str());
  }

  CLI::App app("Finds unbounded device loops and unchecked kernel launches in CUDA sources.",
               "watchdog-lint");
  app.footer(footer());
  app.set_version_flag("--version", "watchdog-lint " WATCHDOG_VERSION);
  app.add_option("PATH", line.request.paths, "Files or folders; none means the whole database");
  app.add_option("-p", line.request.database, "Folder of compile_commands.json")->type_name("BUILD_DIR");
  app.add_option("--format", line.format, "Output format")
      ->check(CLI::IsMember({"text", "json", "sarif", "gitlab"}));
  app.add_option("--output", line.output, "Write the report here")->type_name("FILE");
  app.add_option("--checks", line.checks, "Rules to run, such as '*,-watchdog-sync-only-check'")
      ->type_name("GLOBS");
  app.add_option("--fail-on", line.fail_on, "Lowest severity that gives exit code 1 (default: warning)")
      ->check(CLI::IsMember({"error", "warning", "never"}));
  app.add_flag("--strict", line.strict, "Also report what holds only under the default assumptions");
  app.add_flag("--explain", line.explain, "List every loop and launch; --explain=RULE prints a rule's page");
  app.add_flag("--fix", line.fix, "Insert missing launch checks");
  CLI::Option* baseline =
      app.add_option("--baseline", line.baseline, "Leave out the findings listed here")->type_name("FILE");
  app.add_option("--write-baseline", line.write_baseline, "Accept all current findings, and list them here")
      ->type_name("FILE")
      ->excludes(baseline);
  app.add_option("-j", line.resources.jobs, "Files to parse at once (default: one for each core)")
      ->check(CLI::Range(1, 4096).description(""))
      ->type_name("N");
  line.resources.cache_dir = default_cache_dir();
  CLI::Option* cache_dir = app.add_option("--cache-dir", line.resources.cache_dir, "Where to keep the cache");
  CLI::Option* no_cache = app.add_flag("--no-cache")
                              ->description("Read and write no cache")
                              ->excludes(cache_dir->type_name("DIR"));
  app.add_option("--cuda-path", line.request.cuda_path, "Root of the CUDA toolkit")->type_name("DIR");

  CLI::Option* shard = app.add_option_function<std::string>(
      "--shard", [&](const std::string& text) { read_shard(text, line.request); },
      "Lint only part I of N; the cache's results/ then holds what --merge needs");
  shard->type_name("I/N")->excludes("--write-baseline");
  app.add_option("--merge", line.resources.merged_results, "Lint all, with the results/ of the shards")
      ->type_name("DIR")
      ->check(CLI::Validator(CLI::ExistingDirectory).description(""))
      ->excludes(shard);
  app.add_flag("--lsp", line.lsp, "Be a language server, on standard input and output")
      ->excludes("PATH", "--fix", "--write-baseline", "--shard", "--format", "--output");

  try {
    std::ranges::reverse(arguments);
    app.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    return app.help();
  } catch (const CLI::CallForVersion& version) {
    return std::string(version.what()) + '\n';
  } catch (const CLI::ParseError& error) {
    throw UsageError(std::string(error.what()) + " (see --help)");
  }
  if (*no_cache) line.resources.cache_dir.clear();
  return line;
}

}  // namespace watchdog::lint
