#pragma once

#include <clang/Basic/Diagnostic.h>

#include <vector>

#include "model/facts.hpp"
#include "parse/amendments.hpp"
#include "parse/source_map.hpp"

namespace watchdog::lint {

/// Whether a diagnostic is an error after which Clang may lack some of the code.
bool is_harmful(unsigned id, clang::DiagnosticsEngine::Level level, const clang::DiagnosticsEngine& engine);

/// Sorts Clang's errors into those that leave part of a file unread, and those that cannot affect a verdict.
class ErrorLog : public clang::DiagnosticConsumer {
 public:
  /// Until this is called, errors have no place.
  void use(const SourceMap& sources) { sources_ = &sources; }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override;

  std::vector<Problem> problems;
  /// Where the errors in own code are. Clang may have dropped the statement there.
  std::vector<clang::SourceLocation> locations;
  /// Where the notes on those errors point, as to an earlier declaration.
  std::vector<clang::SourceLocation> cited;
  /// The last error that nvcc is unlikely to share, in own code or else in a library's header. It matters
  /// only if it cost own code a site.
  std::optional<Problem> tolerated_error;
  /// Some error names what a newer toolkit has removed.
  bool wants_legacy = false;
  /// They would mend errors in own code.
  std::vector<Amendment> amendments;

 private:
  const SourceMap* sources_ = nullptr;
  bool follows_own_error_ = false;
};

}  // namespace watchdog::lint
