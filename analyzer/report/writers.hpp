// The output formats. Each has a source file of its own.
#pragma once

#include <llvm/Support/raw_ostream.h>

#include "model/report.hpp"

namespace watchdog::lint {

/// Findings, and sites if asked for. In colour if the stream has that enabled.
void write_text(const Report& report, bool with_sites, llvm::raw_ostream& out);

/// The files that could not be read in full, with why and how to mend it, and the closing summary.
void write_summary(const Report& report, llvm::raw_ostream& out);

void write_json(const Report& report, bool with_sites, llvm::raw_ostream& out);

}  // namespace watchdog::lint
