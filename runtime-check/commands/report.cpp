#include <iostream>

#include "commands/commands.hpp"
#include "common/exit_code.hpp"
#include "common/files.hpp"
#include "report/formats.hpp"

namespace watchdog::check {

namespace fs = std::filesystem;

int report(const ReportOptions& options) {
  return with_user_file([&] {
    std::vector<fs::path> files;
    for (const fs::path& input : options.inputs) {
      auto found = fs::is_directory(input) ? list_files(input, ".json") : std::vector{input};
      // An earlier summary in the folder would count each run twice.
      if (fs::is_directory(input) && options.output && fs::exists(*options.output)) {
        std::erase_if(found, [&](const fs::path& file) { return fs::equivalent(file, *options.output); });
      }
      if (found.empty()) throw UsageError(input.string() + " holds no .json report");
      files.insert(files.end(), found.begin(), found.end());
    }
    const std::vector<Run> runs = read_json_reports(files);
    const std::string text = report_formats().at(options.format)(runs);
    if (options.output) {
      write_file(*options.output, text);
    } else {
      std::cout << text;
    }
    return exit_code_of(summarize(runs).verdict);
  });
}

}  // namespace watchdog::check
