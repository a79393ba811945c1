#pragma once

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/DeclGroup.h>

#include "parse/arch_dependence.hpp"
#include "parse/error_log.hpp"
#include "parse/pass.hpp"

namespace clang {
class ASTWriter;
class CompilerInstance;
}  // namespace clang

namespace watchdog::lint {

class Visibility;

/// What outlasts a parse.
struct ParseLog {
  ErrorLog errors;
  std::vector<Problem> missing_headers;
  std::vector<std::string> own_files;
  std::size_t header_bytes = 0;
  /// How many headers of the head's chain have included the next one, in its order.
  std::size_t chain_links = 0;

  /// Any error may come from the preamble, but those that follow a missing header are to be expected.
  bool has_surprising_errors() const { return !errors.problems.empty() && missing_headers.empty(); }
};

/// Follows a parse, and gathers what the syntax tree alone does not show. With a head, it starts from that
/// head's notes.
class Observer : public clang::ASTConsumer {
 public:
  Observer(clang::CompilerInstance& compiler, const Unit& unit, const Pass& pass, ParseLog& log,
           ArchThresholds& thresholds);

  void Initialize(clang::ASTContext& ast) override;
  bool shouldSkipFunctionBody(clang::Decl* decl) override;
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override;
  void HandleInterestingDecl(clang::DeclGroupRef /*group*/) override {}

  // The rest is for the end of the parse.

  /// Whether headers that only the preamble has may have changed what the code means.
  bool is_swayed_by_preamble() const;
  ParsedUnit parsed_unit() const;
  /// For a device pass.
  bool affects_host(const ParsedUnit& unit) const { return dependence_->affects_host(unit); }
  /// A loop, launch, wait or instantiation of own code that an error may have kept from the rules.
  std::optional<clang::SourceLocation> first_lost_site(const ParsedUnit& unit) const;
  /// `writer` has written this parse.
  HeadNotes take_notes(clang::ASTWriter& writer) const;

 private:
  virtual void see(const clang::Token& /*token*/) {}

  using Declarations = std::vector<const clang::Decl*>;
  class FileWatcher;

  bool doubts_preamble() const;
  void add_declarations(const clang::DeclContext& scope, Declarations& found) const;

  clang::CompilerInstance& compiler_;
  const Pass& pass_;
  ParseLog& log_;
  SourceMap sources_;
  ArchDependence* dependence_ = nullptr;
  Visibility* visibility_ = nullptr;
  SourceLocations files_with_bodies_;
  /// Each "<<<" of own code, and in a device pass its loop keywords.
  SourceLocations site_tokens_;
  /// Its names of launch functions and waits, after any head.
  SourceLocations api_tokens_;
  Declarations instantiations_;
};

}  // namespace watchdog::lint
