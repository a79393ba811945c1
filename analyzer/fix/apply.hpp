#pragma once

#include <vector>

#include "model/finding.hpp"

namespace llvm {
class raw_ostream;
}

namespace watchdog::lint {

/// Applies the findings' fixes, and returns whether any file changed. A launch's new check can bring a
/// dropped wait to light, so analyse again and repeat until none does.
/// Tells `log` what was changed or, once nothing changes any more, what is left alone.
bool apply_fixes(const std::vector<Finding>& findings, llvm::raw_ostream& log);

}  // namespace watchdog::lint
