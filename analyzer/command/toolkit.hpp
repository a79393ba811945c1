#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

#include "model/unit.hpp"

namespace watchdog::lint {

/// Finds CUDA headers, and remembers what it found.
class ToolkitFinder {
 public:
  /// `cuda_path` is --cuda-path. It overrides everything; if it holds no toolkit, this throws UsageError.
  explicit ToolkitFinder(llvm::StringRef cuda_path);

  /// The toolkit under `root`, or of the nvcc at `compiler`, or else the machine's. Either may be empty.
  std::optional<Toolkit> find(llvm::StringRef root, llvm::StringRef compiler);

  /// The toolkit whose headers are directly in `directory`.
  std::optional<Toolkit> in_include_dir(const std::string& directory);

  static constexpr llvm::StringLiteral not_found =
      "no CUDA toolkit found: looked at CUDA_PATH, CUDA_HOME, nvcc on PATH and /usr/local/cuda; "
      "name one with --cuda-path";

 private:
  std::optional<Toolkit> under_root(llvm::StringRef root);
  std::optional<Toolkit> beside_compiler(llvm::StringRef compiler);

  std::optional<Toolkit> chosen_;
  llvm::StringMap<std::optional<Toolkit>> by_include_dir_;
  llvm::StringMap<std::optional<Toolkit>> by_command_;
};

}  // namespace watchdog::lint
