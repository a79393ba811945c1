#pragma once

#include <llvm/Support/LSP/Protocol.h>

#include "model/report.hpp"
#include "report/source_lines.hpp"

namespace watchdog::lint {

/// What an editor shows of a report in one of its documents.
class View {
 public:
  /// `file` is the real path behind `uri`.
  View(const Report& report, llvm::lsp::URIForFile uri, std::string file, const Buffers& unsaved)
      : report_(report), uri_(std::move(uri)), file_(std::move(file)), lines_(unsaved) {}

  /// The findings, and whatever kept the document from being read in full.
  llvm::json::Array diagnostics();

  /// The fix and the suppression of each finding on the lines of `range`.
  llvm::json::Array actions(const llvm::lsp::Range& range);

  /// The verdicts on the line, or null.
  llvm::json::Value hover(const llvm::lsp::Position& position) const;

 private:
  llvm::lsp::Position position(const Location& location);
  llvm::lsp::Range range(const Location& location);
  llvm::json::Object diagnostic(const Finding& finding);
  llvm::json::Object action(const std::string& title, const Finding& finding, llvm::json::Array edits);
  std::optional<llvm::lsp::TextEdit> suppression(const Finding& finding);

  const Report& report_;
  llvm::lsp::URIForFile uri_;
  std::string file_;
  SourceLines lines_;
};

}  // namespace watchdog::lint
