#include "parse/kernel_context.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTLambda.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Index/USRGeneration.h>
#include <clang/Lex/Preprocessor.h>

#include "cache/archive.hpp"
#include "cache/disk_cache.hpp"
#include "parse/execution_space.hpp"
#include "parse/head_text.hpp"

namespace watchdog::lint {
namespace {

using clang::FunctionDecl;

/// Whether it declares a type or a constant that a template argument could carry out of it.
bool can_leak(const FunctionDecl& function) {
  return llvm::any_of(function.decls(), [](const clang::Decl* decl) {
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(decl);
    return llvm::isa<clang::TagDecl>(decl) ||
           (variable && variable->isStaticLocal() && variable->getType().isConstant(decl->getASTContext()));
  });
}

bool is_closed_to_kernels(const FunctionDecl& function) {
  if (function.isConstexpr() || function.getReturnType()->getContainedAutoType() ||
      clang::isLambdaCallOperator(&function) || can_leak(function))
    return false;
  return !runs_on_device(function) || (is_kernel(function) && !function.isTemplated());
}

/// Neither alone tells all template arguments apart.
std::string identity_of(const FunctionDecl& function) {
  llvm::SmallString<256> text;
  clang::index::generateUSRForDecl(&function, text);
  llvm::raw_svector_ostream stream(text);
  function.getNameForDiagnostic(stream, function.getASTContext().getPrintingPolicy(), /*Qualified=*/true);
  return std::string(text);
}

}  // namespace

void TokenRecord::add(const clang::Token& token, const clang::SourceManager& sources) {
  is_in_source = sources.isWrittenInMainFile(sources.getExpansionLoc(token.getLocation()));
  if (token.isAnnotation())
    is_opaque |= is_in_source && token.isNot(clang::tok::annot_pragma_loop_hint);
  else if (is_in_source)
    source.push_back(token);
  else if (token.is(clang::tok::identifier))
    header_names.insert(token.getIdentifierInfo());
}

KernelContext::KernelContext(const ParsedUnit& unit, const clang::Preprocessor& preprocessor,
                             const TokenRecord& tokens, llvm::ArrayRef<const FunctionDecl*> kernels)
    : unit_(unit),
      tokens_(tokens),
      file_(unit.sources.locate(tokens.source.back().getLocation()).file),
      is_kept_(tokens.source.size(), true) {
  for (const auto& [index, token] : llvm::enumerate(tokens.source)) indices_[token.getLocation()] = index;
  leave_out_bodies();
  leave_out_unnamed_functions(kernels);

  const clang::SourceManager& sources = unit.ast.getSourceManager();
  // What comes before an #include can change the header.
  std::vector parts{up_to_last_include(sources.getBufferData(sources.getMainFileID())).str(),
                    spell_kept_tokens(preprocessor)};
  for (const FunctionDecl* kernel : kernels) parts.push_back(identity_of(*kernel));
  // The kernels will not instantiate these again.
  std::vector<std::string> present;
  for (const FunctionDecl* function : unit.functions) {
    if (function->isTemplateInstantiation() && runs_on_device(*function))
      present.push_back(identity_of(*function));
  }
  llvm::sort(present);
  parts.push_back(digest(present));
  fingerprint_ = digest(parts);
}

std::optional<KernelContext::Span> KernelContext::span_of(clang::SourceRange range) const {
  const auto first = indices_.find(range.getBegin());
  const auto last = indices_.find(range.getEnd());
  if (first == indices_.end() || last == indices_.end() || first->second >= last->second) return std::nullopt;
  return Span{first->second, last->second + 1};
}

void KernelContext::leave_out_bodies() {
  for (const FunctionDecl* function : unit_.functions) {
    if (function->isTemplateInstantiation() || !indices_.contains(function->getLocation())) continue;
    // The opening brace stays, to show that there is a body.
    if (const auto body = span_of(function->getBody()->getSourceRange());
        body && is_closed_to_kernels(*function))
      std::fill(is_kept_.begin() + body->first + 1, is_kept_.begin() + body->second, false);
  }
}

void KernelContext::leave_out_unnamed_functions(llvm::ArrayRef<const FunctionDecl*> kernels) {
  const std::vector<bool> is_wanted = is_kept_;
  llvm::DenseMap<const clang::IdentifierInfo*, llvm::SmallVector<Span, 1>> unnamed;
  for (const clang::Decl* decl : unit_.declarations) {
    const FunctionDecl* function = decl->getAsFunction();
    const std::optional<Span> whole = function ? span_of(decl->getSourceRange()) : std::nullopt;
    const clang::IdentifierInfo* name = whole ? function->getIdentifier() : nullptr;
    if (!name || name->isFromAST() || tokens_.header_names.contains(name) ||
        !function->doesThisDeclarationHaveABody() || can_leak(*function))
      continue;
    unnamed[name].push_back(*whole);
    std::fill(is_kept_.begin() + whole->first, is_kept_.begin() + whole->second, false);
  }

  std::vector<const clang::IdentifierInfo*> names;
  for (const FunctionDecl* kernel : kernels) names.push_back(kernel->getIdentifier());
  const auto keep = [&](unsigned index) {
    is_kept_[index] = true;
    if (tokens_.source[index].is(clang::tok::identifier))
      names.push_back(tokens_.source[index].getIdentifierInfo());
  };
  for (unsigned index = 0; index < is_kept_.size(); ++index)
    if (is_kept_[index]) keep(index);
  while (!names.empty()) {
    const auto named = unnamed.find(names.back());
    names.pop_back();
    if (named == unnamed.end()) continue;
    for (const auto& [first, end] : std::exchange(named->second, {}))
      for (unsigned index = first; index < end; ++index)
        if (is_wanted[index]) keep(index);
  }
}

std::string KernelContext::spell_kept_tokens(const clang::Preprocessor& preprocessor) {
  const clang::SourceManager& sources = unit_.ast.getSourceManager();
  llvm::DenseMap<clang::SourceLocation, unsigned> numbers;
  std::string text;
  for (const auto& [index, token] : llvm::enumerate(tokens_.source)) {
    if (!is_kept_[index]) continue;
    const auto [place, added] = numbers.try_emplace(sources.getFileLoc(token.getLocation()), places_.size());
    if (added) places_.push_back(place->first);
    llvm::SmallString<64> buffer;
    const llvm::StringRef spelling =
        token.isLiteral() || token.getIdentifierInfo() ? preprocessor.getSpelling(token, buffer) : "";
    text += pack(std::array<std::size_t, 3>{token.getKind(), place->second, spelling.size()});
    text += spelling;
  }
  return text;
}

bool KernelContext::has_body_of(const FunctionDecl& function) const {
  const clang::Stmt* body = function.getBody();
  const auto end = body ? indices_.find(body->getEndLoc()) : indices_.end();
  return end == indices_.end() || is_kept_[end->second];
}

bool KernelContext::detach(llvm::ArrayRef<Location*> locations) const {
  llvm::DenseMap<std::pair<unsigned, unsigned>, unsigned> numbers;
  for (const auto& [index, place] : llvm::enumerate(places_)) {
    const Location location = unit_.sources.locate(place);
    numbers[{location.line, location.column}] = index + 1;
  }
  return llvm::all_of(locations, [&](Location* location) {
    if (location->file != file_) return true;
    *location = {.line = numbers.lookup({location->line, location->column})};
    return location->line != 0;
  });
}

void KernelContext::attach(llvm::ArrayRef<Location*> locations) const {
  for (Location* location : locations) {
    if (location->file.empty() && location->line != 0)
      *location = unit_.sources.locate(places_[location->line - 1]);
  }
}

}  // namespace watchdog::lint
