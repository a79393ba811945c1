#pragma once

#include <llvm/Support/JSON.h>

namespace watchdog::lint {

/// A JSON string of any bytes. Paths and quoted source need not be UTF-8.
inline llvm::json::Value json_text(llvm::StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

}  // namespace watchdog::lint
