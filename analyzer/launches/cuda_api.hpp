// The CUDA functions that matter to the launch rules, by name.
#pragma once

#include <llvm/ADT/StringRef.h>

#include "launches/flow.hpp"

namespace watchdog::lint {

/// A launch, a read of the last-error status or a wait; otherwise `nothing`. Names may have the suffixes
/// of API versions and of the per-thread default stream.
Action api_action(llvm::StringRef name);

/// The name as the user wrote it, before a macro added a suffix.
llvm::StringRef plain_api_name(llvm::StringRef name);

bool is_launch_or_wait(llvm::StringRef name);

/// Whether the text names a launch function or a wait, be it in a comment.
bool names_launch_or_wait(llvm::StringRef text);

}  // namespace watchdog::lint
