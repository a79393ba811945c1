#pragma once

#include <string_view>

namespace watchdog::lint {

/// A prelude or a rule's page that is built into the program, by file name. Empty if there is none.
std::string_view embedded_file(std::string_view name);

}  // namespace watchdog::lint
