#pragma once

#include <functional>

#include "project/analysis.hpp"

namespace watchdog::lint {

/// Speaks the Language Server Protocol on the standard streams until the editor leaves. `request` gives what
/// all documents share, and `settings_for` the settings of a path. Returns whether the editor shut it down.
bool serve(const Request& request, const Resources& resources,
           const std::function<Settings(const std::string&)>& settings_for);

}  // namespace watchdog::lint
