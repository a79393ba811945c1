#include "parse/observer.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Serialization/ASTReader.h>
#include <clang/Serialization/ASTWriter.h>

#include "launches/cuda_api.hpp"
#include "model/paths.hpp"
#include "parse/execution_space.hpp"
#include "parse/functions.hpp"
#include "parse/visibility.hpp"

namespace watchdog::lint {

using clang::SourceLocation;

/// Lists the files that are read. A missing header is recorded and passed over, where Clang would stop.
class Observer::FileWatcher : public clang::PPCallbacks {
 public:
  explicit FileWatcher(Observer& observer) : observer_(observer), sources_(observer.sources_) {}

  void FileChanged(SourceLocation start, FileChangeReason reason, clang::SrcMgr::CharacteristicKind /*kind*/,
                   clang::FileID /*previous*/) override {
    if (reason != EnterFile) return;
    if (sources_.is_own(start)) observer_.log_.own_files.push_back(sources_.locate(start).file);
    if (sources_.has_bodies(start)) observer_.files_with_bodies_.push_back(start);
    const clang::SourceManager& manager = observer_.compiler_.getSourceManager();
    if (const clang::FileID file = manager.getFileID(start); file != manager.getMainFileID())
      observer_.log_.header_bytes += manager.getFileIDSize(file);
  }

  void InclusionDirective(SourceLocation hash, const clang::Token& /*directive*/, llvm::StringRef /*name*/,
                          bool /*angled*/, clang::CharSourceRange /*range*/, clang::OptionalFileEntryRef file,
                          llvm::StringRef /*search_path*/, llvm::StringRef /*relative_path*/,
                          const clang::Module* /*module*/, bool /*imported*/,
                          clang::SrcMgr::CharacteristicKind /*kind*/) override {
    const std::optional<Head>& head = observer_.pass_.head;
    std::size_t& links = observer_.log_.chain_links;
    if (file && head && links + 1 < head->chain.size() && sources_.locate(hash).file == head->chain[links] &&
        canonical_path(file->getName()) == head->chain[links + 1])
      ++links;
  }

  bool FileNotFound(llvm::StringRef name) override {
    clang::PreprocessorLexer* lexer = observer_.compiler_.getPreprocessor().getCurrentFileLexer();
    Location location =
        lexer ? sources_.locate(static_cast<clang::Lexer*>(lexer)->getSourceLocation()) : Location{};
    // The directive's line has been read to its end.
    if (location.column == 1 && location.line > 1) --location.line;
    location.column = 1;
    observer_.log_.missing_headers.push_back(
        {location, "'" + name.str() + "' file not found",
         "give its folder with -p BUILD_DIR or after --, as -I FOLDER; if the build "
         "generates it, build first"});
    return true;
  }

 private:
  Observer& observer_;
  const SourceMap& sources_;
};

Observer::Observer(clang::CompilerInstance& compiler, const Unit& unit, const Pass& pass, ParseLog& log,
                   ArchThresholds& thresholds)
    : compiler_(compiler), pass_(pass), log_(log), sources_(compiler.getSourceManager(), unit.file) {
  clang::Preprocessor& preprocessor = compiler.getPreprocessor();
  sources_.set_toolkit_dir(unit.toolkit.include_dir);
  log.errors.use(sources_);
  preprocessor.addPPCallbacks(std::make_unique<FileWatcher>(*this));
  if (pass.shares_libraries()) {
    auto visibility = std::make_unique<Visibility>(preprocessor, sources_, *pass.preamble);
    visibility_ = visibility.get();
    preprocessor.addPPCallbacks(std::move(visibility));
  }
  preprocessor.setTokenWatcher([this](const clang::Token& token) {
    see(token);
    const bool is_site = token.is(clang::tok::lesslessless) ||
                         (pass_.arch != 0 && token.isOneOf(clang::tok::kw_for, clang::tok::kw_while));
    const bool is_call =
        token.is(clang::tok::identifier) && is_launch_or_wait(token.getIdentifierInfo()->getName());
    if ((is_site || is_call) && sources_.is_own(token.getLocation()))
      (is_site ? site_tokens_ : api_tokens_).push_back(token.getLocation());
  });
  if (pass.arch == 0) return;
  auto dependence = std::make_unique<ArchDependence>(preprocessor, sources_, thresholds);
  dependence_ = dependence.get();
  preprocessor.addPPCallbacks(std::move(dependence));
}

bool Observer::shouldSkipFunctionBody(clang::Decl* decl) {
  if (!sources_.has_bodies(decl->getLocation())) return true;
  const clang::FunctionDecl* function = decl->getAsFunction();
  return pass_.arch == 0 && function && !runs_on_host(*function);
}

// Instantiations arrive here, and are in no scope's list of declarations.
bool Observer::HandleTopLevelDecl(clang::DeclGroupRef group) {
  for (const clang::Decl* decl : group) {
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(decl);
    if (function && function->isTemplateInstantiation() && sources_.has_bodies(function->getLocation()))
      instantiations_.push_back(function);
  }
  return !doubts_preamble() && !pass_.is_unwanted();
}

bool Observer::doubts_preamble() const {
  return visibility_ && (log_.has_surprising_errors() || visibility_->includes_misread_header());
}

bool Observer::is_swayed_by_preamble() const {
  const auto is_hidden = [&](SourceLocation location) { return !visibility_->is_visible(location); };
  return visibility_ && (doubts_preamble() || llvm::any_of(log_.errors.cited, is_hidden) ||
                         visibility_->names_hidden_code(compiler_.getASTContext()));
}

void Observer::add_declarations(const clang::DeclContext& scope, Declarations& found) const {
  for (const clang::Decl* decl : scope.noload_decls()) {
    if (decl->isFromASTFile()) continue;
    // A library's namespace or extern "C" block can hold an #include of own code.
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(decl))
      add_declarations(*llvm::cast<clang::DeclContext>(decl), found);
    else if (sources_.has_bodies(decl->getLocation()))
      found.push_back(decl);
  }
}

ParsedUnit Observer::parsed_unit() const {
  ParsedUnit unit{.ast = compiler_.getASTContext(),
                  .sources = sources_,
                  .files = files_with_bodies_,
                  .device_side = pass_.arch != 0,
                  .host_side = pass_.arch == 0};
  Declarations instantiations;
  if (pass_.head) {
    clang::ASTReader& reader = *compiler_.getASTReader();
    clang::serialization::ModuleFile& file = reader.getModuleManager().getPrimaryModule();
    const auto load = [&](std::uint64_t id) {
      return reader.GetLocalDecl(file, clang::LocalDeclID::get(reader, file, id));
    };
    unit.declarations.append_range(pass_.head->notes.declarations | std::views::transform(load));
    instantiations.append_range(pass_.head->notes.instantiations | std::views::transform(load));
  }
  add_declarations(*unit.ast.getTranslationUnitDecl(), unit.declarations);
  instantiations.append_range(instantiations_);

  FunctionSet functions;
  for (const clang::Decl* decl : llvm::concat<const clang::Decl*>(unit.declarations, instantiations))
    collect_functions(*decl, sources_, functions);
  unit.functions.assign(functions.begin(), functions.end());
  return unit;
}

std::optional<SourceLocation> Observer::first_lost_site(const ParsedUnit& unit) const {
  // Nearly every unit has some error in a library, and only one in own code calls for the wider search.
  if (log_.errors.locations.empty()) return unit.device_side ? first_lost(site_tokens_, unit) : std::nullopt;
  const auto failed = std::ranges::find_if(instantiations_, &clang::Decl::isInvalidDecl);
  if (failed != instantiations_.end()) return (*failed)->getLocation();
  return first_lost(site_tokens_, unit).or_else([&] { return first_lost(api_tokens_, unit); });
}

HeadNotes Observer::take_notes(clang::ASTWriter& writer) const {
  HeadNotes notes{{std::next(log_.own_files.begin()), log_.own_files.end()},
                  log_.missing_headers,
                  files_with_bodies_,
                  site_tokens_};
  Declarations declarations;
  add_declarations(*compiler_.getASTContext().getTranslationUnitDecl(), declarations);
  const auto id_of = [&](const clang::Decl* decl) { return writer.getDeclID(decl).getRawValue(); };
  notes.declarations.append_range(declarations | std::views::transform(id_of));
  notes.instantiations.append_range(instantiations_ | std::views::transform(id_of));
  for (const auto& [name, state] : compiler_.getPreprocessor().macros(/*IncludeExternalMacros=*/false)) {
    const clang::MacroDirective* latest = state.getLatest();
    if (latest && !latest->isFromPCH() && sources_.has_bodies(latest->getLocation()))
      notes.macros.push_back(name->getName().str());
  }
  if (visibility_) notes.visibility = visibility_->take_notes();
  if (dependence_) notes.dependence = dependence_->take_notes();
  return notes;
}

// Clang has loaded the head by now, and has not yet entered the source file.
void Observer::Initialize(clang::ASTContext& /*ast*/) {
  if (!pass_.head) return;
  HeadNotes notes = pass_.head->notes;
  clang::ASTReader& reader = *compiler_.getASTReader();
  clang::serialization::ModuleFile& file = reader.getModuleManager().getPrimaryModule();
  for (SourceLocation& location :
       llvm::concat<SourceLocation>(notes.files_with_bodies, notes.site_tokens, notes.dependence.code))
    location = reader.TranslateSourceLocation(file, location);
  log_.own_files.append_range(notes.own_files);
  log_.missing_headers = std::move(notes.missing_headers);
  files_with_bodies_ = std::move(notes.files_with_bodies);
  site_tokens_ = std::move(notes.site_tokens);
  // This puts them among the unit's own macros, as opposed to the preamble's.
  for (const std::string& name : notes.macros)
    compiler_.getPreprocessor().getIdentifierInfo(name)->setChangedSinceDeserialization();
  const auto is_in_head = [&](SourceLocation location) {
    // Each precompiled header is given the offsets below those of the one before.
    return location.getRawEncoding() < file.Imports.front()->SLocEntryBaseOffset;
  };
  if (visibility_) visibility_->resume(notes.visibility, is_in_head);
  if (dependence_) dependence_->resume(notes.dependence);
}

}  // namespace watchdog::lint
