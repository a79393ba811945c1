#include "parse/arch_dependence.hpp"

#include <clang/AST/Decl.h>
#include <clang/Lex/Preprocessor.h>

#include "launches/tokens.hpp"
#include "parse/execution_space.hpp"

namespace watchdog::lint {
namespace {

using clang::SourceLocation;

namespace tok = clang::tok;

/// The tokens written from `range`'s start up to its end, macros unexpanded.
std::vector<clang::Token> raw_tokens(const clang::Preprocessor& preprocessor, clang::SourceRange range) {
  const clang::SourceManager& sources = preprocessor.getSourceManager();
  const auto [file, begin] = sources.getDecomposedExpansionLoc(range.getBegin());
  const SourceLocation end = sources.getExpansionRange(range.getEnd()).getEnd();
  const llvm::StringRef text = sources.getBufferData(file);
  clang::Lexer lexer(sources.getLocForStartOfFile(file), preprocessor.getLangOpts(), text.begin(),
                     text.begin() + begin, text.end());
  std::vector<clang::Token> tokens;
  for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof) && token.getLocation() <= end;)
    tokens.push_back(token);
  return tokens;
}

/// Whether the code, in every branch, is nothing but definitions of functions that only the device runs.
bool defines_only_device_functions(std::vector<Token> tokens) {
  if (llvm::is_contained(llvm::map_range(tokens, std::mem_fn(&Token::text)), "include")) return false;
  std::erase_if(tokens, std::mem_fn(&Token::in_directive));
  bool is_device = false;
  bool is_open = false;
  for (Tokens rest = tokens; !rest.empty();) {
    const llvm::StringRef text = rest.front().text;
    const std::size_t group = leading_group(rest).size();
    if (text == "__host__" || text == ";" || text == "=" || text == "}" || (text == "{" && !is_device))
      return false;
    is_open = text != "{" || group == 0;
    is_device = is_open && (is_device || text == "__device__");
    rest = rest.drop_front(std::max<std::size_t>(group, 1));
  }
  return !is_open;
}

}  // namespace

bool ArchThresholds::separate(unsigned arch, unsigned other) const {
  const auto splits = [&](unsigned threshold) { return (arch >= threshold) != (other >= threshold); };
  const auto singles_out = [&](unsigned value) { return splits(value) || splits(value + 1); };
  return llvm::any_of(from, splits) || llvm::any_of(exact, singles_out) || (features && arch != other);
}

ArchDependence::ArchDependence(clang::Preprocessor& preprocessor, const SourceMap& sources,
                               ArchThresholds& thresholds)
    : preprocessor_(preprocessor), sources_(sources), thresholds_(thresholds) {}

DependenceNotes ArchDependence::take_notes() const {
  DependenceNotes notes{.code = dependent_code_,
                        .from = {std::from_range, thresholds_.from},
                        .exact = {std::from_range, thresholds_.exact},
                        .features = thresholds_.features};
  for (const clang::IdentifierInfo* macro : dependent_macros_) notes.macros.push_back(macro->getName().str());
  return notes;
}

void ArchDependence::resume(const DependenceNotes& notes) {
  for (const std::string& macro : notes.macros)
    dependent_macros_.insert(preprocessor_.getIdentifierInfo(macro));
  dependent_code_ = notes.code;
  thresholds_.from.insert_range(notes.from);
  thresholds_.exact.insert_range(notes.exact);
  thresholds_.features |= notes.features;
}

bool ArchDependence::depends(const clang::Token& name) const {
  const clang::IdentifierInfo* identifier = name.getIdentifierInfo();
  if (!identifier) return false;
  const llvm::StringRef text = identifier->getName();
  if (text.starts_with("__CUDA_ARCH_")) return text != "__CUDA_ARCH_LIST__";
  // The toolkit's own ways to ask.
  return text == "NV_IF_TARGET" || text == "NV_IF_ELSE_TARGET" || text == "NV_DISPATCH_TARGET" ||
         text == "CUB_PTX_ARCH" || dependent_macros_.contains(identifier);
}

void ArchDependence::MacroExpands(const clang::Token& name, const clang::MacroDefinition& macro,
                                  clang::SourceRange /*range*/, const clang::MacroArgs* /*arguments*/) {
  if (preprocessor_.isParsingIfOrElifDirective()) {
    condition_depends_ |= depends(name);
    condition_macros_.push_back(macro.getMacroInfo());
  } else if (depends(name) && sources_.is_own(name.getLocation())) {
    dependent_code_.push_back(name.getLocation());
  }
}

void ArchDependence::Defined(const clang::Token& name, const clang::MacroDefinition& /*macro*/,
                             clang::SourceRange /*range*/) {
  condition_depends_ |= depends(name);
}

void ArchDependence::close_condition(clang::SourceRange condition, SourceLocation opening) {
  const bool dependent = std::exchange(condition_depends_, false);
  const std::vector<const clang::MacroInfo*> macros = std::exchange(condition_macros_, {});
  if (!dependent || !sources_.has_bodies(opening)) return;
  dependent_conditionals_.insert(opening);

  std::vector<clang::Token> tokens = raw_tokens(preprocessor_, condition);
  for (const clang::MacroInfo* macro : macros) {
    if (macro) llvm::append_range(tokens, macro->tokens());
  }
  const bool exact = llvm::any_of(tokens, [](const clang::Token& token) {
    return token.isOneOf(tok::equalequal, tok::exclaimequal, tok::greater, tok::lessequal);
  });
  for (const clang::Token& token : tokens) {
    const std::string spelling = preprocessor_.getSpelling(token);
    llvm::StringRef text = spelling;
    thresholds_.features |= text.starts_with("__CUDA_ARCH_FEAT") || text.ends_with("_SPECIFIC__");
    unsigned value = 0;
    // Not the expansion of __CUDA_ARCH__ itself, which the command line wrote.
    if (token.is(tok::numeric_constant) && !text.consumeInteger(10, value) &&
        !preprocessor_.getSourceManager().isInPredefinedFile(token.getLocation()))
      (exact ? thresholds_.exact : thresholds_.from).insert(value < 100 ? value * 10 : value);
  }
}

void ArchDependence::If(SourceLocation at, clang::SourceRange condition, ConditionValueKind /*value*/) {
  close_condition(condition, at);
}

void ArchDependence::Elif(SourceLocation /*at*/, clang::SourceRange condition, ConditionValueKind /*value*/,
                          SourceLocation opening) {
  close_condition(condition, opening);
}

void ArchDependence::Ifdef(SourceLocation at, const clang::Token& name,
                           const clang::MacroDefinition& /*macro*/) {
  condition_depends_ = depends(name);
  close_condition(name.getLocation(), at);
}

void ArchDependence::Ifndef(SourceLocation at, const clang::Token& name,
                            const clang::MacroDefinition& macro) {
  Ifdef(at, name, macro);
}

void ArchDependence::Endif(SourceLocation at, SourceLocation opening) {
  if (dependent_conditionals_.erase(opening) == 0) return;
  const clang::SourceManager& manager = preprocessor_.getSourceManager();
  const auto start_of_line =
      opening.getLocWithOffset(1 - static_cast<int>(manager.getSpellingColumnNumber(opening)));
  const std::vector<Token> tokens = tokenize(manager, {start_of_line, at});
  bool has_code = false;
  for (Tokens rest = tokens; rest.size() > 2; rest = rest.drop_front()) {
    const llvm::StringRef directive = rest.front().starts_directive ? rest[1].text : "";
    if (!rest.front().in_directive || (directive == "include" && rest[2].text.starts_with('"')))
      has_code = true;
    else if ((directive == "define" || directive == "undef") && rest[2].is_word)
      dependent_macros_.insert(preprocessor_.getIdentifierInfo(rest[2].text));
  }
  if (has_code && sources_.is_own(opening) && !defines_only_device_functions(tokens))
    dependent_code_.push_back(opening);
}

bool ArchDependence::affects_host(const ParsedUnit& unit) const {
  if (dependent_code_.empty()) return false;
  const clang::SourceManager& sources = preprocessor_.getSourceManager();
  std::set<SourceLocation> outside;
  for (const SourceLocation location : dependent_code_) outside.insert(sources.getExpansionLoc(location));
  for (const clang::FunctionDecl* function : unit.functions) {
    if (runs_on_host(*function)) continue;
    const clang::CharSourceRange range = sources.getExpansionRange(function->getSourceRange());
    if (sources.isWrittenInSameFile(range.getBegin(), range.getEnd()) && range.getBegin() <= range.getEnd())
      outside.erase(outside.lower_bound(range.getBegin()), outside.upper_bound(range.getEnd()));
  }
  return !outside.empty();
}

}  // namespace watchdog::lint
