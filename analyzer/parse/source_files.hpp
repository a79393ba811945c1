#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include "cache/trace.hpp"

namespace watchdog::lint {

/// The file system that Clang sees: `trace`'s files, with repair_source applied to all that is read.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> source_files(Trace& trace);

}  // namespace watchdog::lint
