#pragma once

#include <clang/Lex/Token.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <optional>

#include "parse/parsed_unit.hpp"

namespace clang {
class Preprocessor;
}

namespace watchdog::lint {

/// The tokens that the preprocessor hands to the parser.
struct TokenRecord {
  void add(const clang::Token& token, const clang::SourceManager& sources);

  /// Those of the source file, with macros expanded.
  std::vector<clang::Token> source;
  /// The identifiers in headers that are not precompiled.
  llvm::DenseSet<const clang::IdentifierInfo*> header_names;
  bool is_in_source = false;
  /// A pragma or #embed of the source file has a meaning that its token does not show.
  bool is_opaque = false;
};

/// All of a source file that can bear on instantiations of kernel templates. Left out are the bodies that
/// device code cannot call, and the functions that nothing else which is kept can name.
class KernelContext {
 public:
  /// The `kernels` are not instantiated yet.
  KernelContext(const ParsedUnit& unit, const clang::Preprocessor& preprocessor, const TokenRecord& tokens,
                llvm::ArrayRef<const clang::FunctionDecl*> kernels);

  /// With the same headers, equal fingerprints mean equal instantiations.
  const std::string& fingerprint() const { return fingerprint_; }
  bool has_body_of(const clang::FunctionDecl& function) const;

  /// Turns each place in the source file into the number of its token, which holds wherever an edit moves
  /// that. False if the context lacks one of those tokens.
  bool detach(llvm::ArrayRef<Location*> locations) const;
  void attach(llvm::ArrayRef<Location*> locations) const;

 private:
  using Span = std::pair<unsigned, unsigned>;
  std::optional<Span> span_of(clang::SourceRange range) const;
  void leave_out_bodies();
  void leave_out_unnamed_functions(llvm::ArrayRef<const clang::FunctionDecl*> kernels);
  std::string spell_kept_tokens(const clang::Preprocessor& preprocessor);

  const ParsedUnit& unit_;
  const TokenRecord& tokens_;
  const std::string file_;
  llvm::DenseMap<clang::SourceLocation, unsigned> indices_;
  /// For each token.
  std::vector<bool> is_kept_;
  /// Of the kept tokens. Those from one use of a macro have one place.
  std::vector<clang::SourceLocation> places_;
  std::string fingerprint_;
};

}  // namespace watchdog::lint
