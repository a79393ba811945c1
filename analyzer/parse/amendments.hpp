// Mends what nvcc accepts and Clang does not, where only a failed parse shows the place.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/FileSystem/UniqueID.h>

#include <map>
#include <optional>
#include <string>

namespace clang {
class Diagnostic;
}

namespace watchdog::lint {

/// A change to a file's text that moves nothing.
struct Amendment {
  llvm::sys::fs::UniqueID file;
  unsigned offset = 0;
  std::string text;
  /// If set, `text` is a name that needs the keyword `template` before it. Otherwise it is to be left out.
  bool is_template = false;
};

/// What would mend an error, if anything is known to.
std::optional<Amendment> find_amendment(const clang::Diagnostic& error);

class Amendments {
 public:
  /// False if that changes nothing.
  bool add(const Amendment& amendment);

  /// Nothing if the file has no amendment.
  std::optional<std::string> apply(llvm::sys::fs::UniqueID file, llvm::StringRef text) const;
  /// The macros that the amended text needs, with their bodies.
  const std::map<std::string, std::string>& macros() const { return macros_; }

 private:
  std::map<llvm::sys::fs::UniqueID, std::map<unsigned, std::string>> replacements_;
  std::map<std::string, std::string> macros_;
};

}  // namespace watchdog::lint
