#pragma once

#include <optional>
#include <string>
#include <variant>

#include "project/analysis.hpp"

namespace watchdog::lint {

struct CommandLine {
  Request request;
  Resources resources;
  std::string format = "text";
  std::string output;
  std::string baseline;
  std::string write_baseline;
  std::optional<std::string> checks;
  std::string fail_on = "warning";
  bool strict = false;
  bool explain = false;
  bool fix = false;
  bool lsp = false;
};

/// Either what to do, or the text that is all the user asked for, such as the help. Throws UsageError.
std::variant<CommandLine, std::string> parse_command_line(std::vector<std::string> arguments);

}  // namespace watchdog::lint
