#pragma once

#include <string>
#include <vector>

namespace watchdog::lint {

enum class Language { c, cxx, nvcc_cuda, clang_cuda };

struct Toolkit {
  std::string include_dir;
  unsigned major = 0;
  unsigned minor = 0;
  bool operator==(const Toolkit&) const = default;
};

/// A translation unit, with its compile command reduced to what affects parsing. Paths are absolute.
struct Unit {
  std::string file;
  std::string directory;
  /// The object file that the command writes, if it names one.
  std::string output;
  Language language = Language::nvcc_cuda;
  Toolkit toolkit;
  /// "-DNAME=VALUE" and "-UNAME", in order.
  std::vector<std::string> macros;
  std::vector<std::string> include_dirs;
  std::vector<std::string> system_include_dirs;
  std::vector<std::string> forced_includes;
  /// Other Clang flags, such as -std.
  std::vector<std::string> flags;
  /// The values of __CUDA_ARCH__ that the command compiles for, ascending.
  std::vector<unsigned> architectures;
  /// Those among them that were named with the suffix "a", as in sm_90a.
  std::vector<unsigned> specific_architectures;
  /// Why the command could not be understood. Such a unit fails without being parsed.
  std::string error;

  bool operator==(const Unit&) const = default;
  bool is_cuda() const { return language == Language::nvcc_cuda || language == Language::clang_cuda; }
};

}  // namespace watchdog::lint
