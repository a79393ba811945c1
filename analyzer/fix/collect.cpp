#include "fix/collect.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/Lex/Preprocessor.h>

#include "cache/snapshot.hpp"
#include "fix/layout.hpp"
#include "fix/statement.hpp"
#include "parse/execution_space.hpp"

namespace watchdog::lint {

using clang::SourceLocation;

void FixCollector::add_site(int site, const Call& call, const clang::FunctionDecl& function,
                            const clang::ParentMap& parents) {
  const FixPlace& place = facts_.sites[site].fix = place_check(call, parents, pass_.unit.ast);
  const SourceLocation location =
      preprocessor_.getSourceManager().getExpansionLoc(call.expression->getBeginLoc());
  if (place.obstacle.empty()) sites_.push_back({site, &function, location});
}

void FixCollector::add_idioms(int index, const Flow& flow, const clang::FunctionDecl& function,
                              const clang::ParentMap& parents) {
  if (!pass_.unit.sources.is_own(function.getLocation())) return;
  for (const auto& [at, step, call] : llvm::enumerate(flow.steps, flow.calls)) {
    if (!call || step.debug_only || step.doomed) continue;
    const std::optional<IdiomUse> use = as_idiom(*call, step.action, function, parents);
    if (!use || pass_.debug.waits_in_debug_build(use->name) || !counted_.insert(use->range.getBegin()).second)
      continue;
    const Idiom example{.kind = use->kind,
                        .pattern = use->pattern,
                        .function = static_cast<unsigned>(index),
                        .begin = pass_.tables.position(use->range.getBegin()),
                        .end = pass_.tables.position(use->range.getEnd()),
                        .step = static_cast<unsigned>(at)};
    const std::string setting =
        function.getReturnType().getAsString() + (runs_on_device(function) ? " on device" : "");
    const clang::FileID file = preprocessor_.getSourceManager().getFileID(use->range.getBegin());
    Idiom& idiom = candidates_.try_emplace({file, use->kind, use->pattern, setting}, Candidate{*use, example})
                       .first->second.idiom;
    ++idiom.uses;
    if (use->is_for_last_error) ++idiom.last_error_uses;
  }
}

int FixCollector::file_of(const OpenSite& site) {
  const clang::SourceManager& manager = preprocessor_.getSourceManager();
  const clang::FileID file = manager.getFileID(site.location);
  const auto [entry, added] = files_.try_emplace(file, facts_.fix.files.size());
  if (!added) return entry->second;
  // If what holds the function opens in another file, this one is included in the middle of it.
  const clang::Decl* outermost = site.function;
  while (!outermost->getLexicalDeclContext()->isTranslationUnit())
    outermost = llvm::cast<clang::Decl>(outermost->getLexicalDeclContext());
  const bool is_at_top_level = manager.getFileID(manager.getExpansionLoc(outermost->getBeginLoc())) == file;
  const llvm::StringRef text = pass_.unit.files_as_written->text(manager.getBufferName(site.location));
  facts_.fix.files.push_back({fingerprint(text), is_at_top_level && pass_.unit.ast.getLangOpts().CPlusPlus,
                              include_check_header(text)});
  return entry->second;
}

std::vector<SourceLocation> FixCollector::list_macros() {
  std::vector<std::pair<SourceLocation, CheckMacro>> macros;
  for (const auto& [name, state] : preprocessor_.macros(/*IncludeExternalMacros=*/false)) {
    const clang::MacroInfo* info = name->isFromAST() && !name->hasChangedSinceDeserialization()
                                       ? nullptr
                                       : preprocessor_.getMacroInfo(name);
    if (info && info->isFunctionLike() && info->getNumParams() <= 1 &&
        pass_.unit.sources.has_bodies(info->getDefinitionLoc()))
      macros.push_back({info->getDefinitionLoc(), {name->getName().str(), info->getNumParams() == 1}});
  }
  std::ranges::sort(macros, clang::BeforeThanCompare<SourceLocation>(preprocessor_.getSourceManager()),
                    [](const auto& macro) { return macro.first; });
  llvm::append_range(facts_.fix.macros, llvm::make_second_range(macros));
  return {llvm::make_first_range(macros).begin(), llvm::make_first_range(macros).end()};
}

void FixCollector::finish() {
  if (sites_.empty()) return;
  const auto first_idiom = static_cast<unsigned>(facts_.fix.idioms.size());
  for (const auto& [key, candidate] : candidates_) facts_.fix.idioms.push_back(candidate.idiom);
  const auto first_macro = static_cast<unsigned>(facts_.fix.macros.size());
  const std::vector<SourceLocation> macros = list_macros();
  const clang::BeforeThanCompare<SourceLocation> is_before(preprocessor_.getSourceManager());
  for (const OpenSite& site : sites_) {
    FixPlace& place = facts_.sites[site.index].fix;
    place.file = file_of(site);
    place.first_macro = first_macro;
    place.macros =
        static_cast<unsigned>(std::ranges::lower_bound(macros, site.location, is_before) - macros.begin());
    for (const auto& [index, candidate] : llvm::enumerate(llvm::make_second_range(candidates_)))
      if (can_repeat(candidate.use, *site.function, site.location, preprocessor_))
        place.idioms.push_back(first_idiom + static_cast<unsigned>(index));
  }
}

}  // namespace watchdog::lint
