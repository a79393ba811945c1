#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <optional>
#include <string>

namespace watchdog::lint {

/// nvcc accepts "kernel << <1, 2 >> > ()", which formatters produce. This closes the gaps in such chevrons,
/// keeping the length and every line number. Gives nothing if there are none.
std::optional<std::string> close_chevrons(llvm::StringRef source);

/// The disk, with close_chevrons applied to all that is read.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> disk_with_closed_chevrons();

}  // namespace watchdog::lint
