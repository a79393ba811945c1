// The compiler options that affect parsing, in nvcc's, GCC's, Clang's and MSVC's spellings.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace watchdog::lint {

enum class Meaning {
  define,
  undefine,
  include_dir,
  system_include_dir,
  forced_include,
  standard,
  language,
  output,
  architecture,
  generate_code,
  relocatable,
  default_stream,
  host_compiler,
  cuda_path,
  /// Passed to Clang as it is.
  clang_flag,
  // The last three are resolved by read_options, and never returned.
  host_options,
  options_file,
  ignored,
};

struct Option {
  Meaning meaning;
  std::string value;
  bool operator==(const Option&) const = default;
};

/// `any_host` adds MSVC's spellings to GCC's. It is not the rule, since "/Users/me/a.cpp" would be a /U.
enum class Syntax { nvcc, gcc, any_host };

/// One option a value: lists are split, and options files and -Xcompiler are read in place. Unknown
/// arguments are dropped. Throws UsageError if an options file cannot be read.
std::vector<Option> read_options(llvm::ArrayRef<std::string> arguments, Syntax syntax,
                                 llvm::StringRef directory);

}  // namespace watchdog::lint
