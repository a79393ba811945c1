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

/// These two have no place for sites. Their paths start from the working directory.
void write_sarif(const Report& report, bool with_sites, llvm::raw_ostream& out);
void write_gitlab(const Report& report, bool with_sites, llvm::raw_ostream& out);

/// For the formats that have one text for each entry.
std::string with_remedy(const std::string& message, const std::string& remedy);
std::string why_unread(const FileReport& file);

}  // namespace watchdog::lint
