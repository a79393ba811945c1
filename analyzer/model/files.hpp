#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>

#include <string>
#include <system_error>

namespace watchdog::lint {

/// A file's text, without a byte order mark. Throws UsageError if it cannot be read.
std::string read_text(const std::string& file);

/// Throws UsageError, saying that the file is not `what`, if it is not JSON or is nested more than 64 deep.
llvm::json::Value read_json(const std::string& file, const std::string& what);

/// Writes the parts to a new file, and then gives it the name.
/// It gets the owner and permissions of `like`.
std::error_code replace_file(const std::string& file, llvm::ArrayRef<llvm::StringRef> parts,
                             const std::optional<llvm::sys::fs::file_status>& like = {});

}  // namespace watchdog::lint
