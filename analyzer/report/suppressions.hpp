#pragma once

#include <llvm/ADT/StringRef.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "model/finding.hpp"

namespace watchdog::lint {

/// NOLINT, NOLINTNEXTLINE and NOLINTBEGIN/NOLINTEND, as in clang-tidy. A BEGIN with no END covers nothing.
class Suppressions {
 public:
  explicit Suppressions(std::function<llvm::StringRef(const std::string&)> text_of)
      : text_of_(std::move(text_of)) {}

  bool covers(const Finding& finding);

 private:
  struct Span {
    unsigned first_line;
    unsigned last_line;
    llvm::StringRef rules;
  };
  static std::vector<Span> scan(llvm::StringRef text);

  std::function<llvm::StringRef(const std::string&)> text_of_;
  std::map<std::string, std::vector<Span>> spans_;
};

}  // namespace watchdog::lint
