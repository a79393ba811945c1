#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include "cache/trace.hpp"
#include "parse/amendments.hpp"

namespace watchdog::lint {

/// The folder of the files that exist only in memory.
inline const std::string memory_dir = "/watchdog-lint";

/// The file system that Clang sees: `trace`'s files, with repair_source applied to all that is read, and in
/// `memory_dir` those of `memory`, by name. A NUL has to follow each of these.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> source_files(Trace& trace,
                                                             llvm::StringMap<llvm::StringRef> memory,
                                                             const Amendments& amendments);

}  // namespace watchdog::lint
