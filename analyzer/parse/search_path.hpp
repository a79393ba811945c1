#pragma once

#include <string>
#include <vector>

#include "model/unit.hpp"

namespace watchdog::lint {

/// The folders in which a unit finds the headers of the toolkit and of the C++ library.
std::vector<std::string> library_search_path(const Unit& unit);

}  // namespace watchdog::lint
