#include "parse/pass.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>

#include "launches/collect.hpp"
#include "loops/judge.hpp"
#include "parse/arch_dependence.hpp"
#include "parse/compiler.hpp"
#include "parse/error_log.hpp"
#include "parse/execution_space.hpp"
#include "parse/functions.hpp"
#include "parse/visibility.hpp"

namespace watchdog::lint {
namespace {

struct Job {
  const Unit& unit;
  const Pass& pass;
  const Settings& settings;
  UnitFacts& facts;
  ArchThresholds& thresholds;
  ErrorLog errors;
  std::vector<Problem> missing_headers;
  PassOutcome outcome;
  bool finished = false;

  bool shares_libraries() const { return pass.preamble && !pass.preamble->libraries.empty(); }
  /// Any error may come from the preamble, but those that follow a missing header are to be expected.
  bool has_surprising_errors() const { return !errors.problems.empty() && missing_headers.empty(); }
};

/// Lists the files that are read. A missing header is recorded and passed over, where Clang would stop.
class FileWatcher : public clang::PPCallbacks {
 public:
  FileWatcher(clang::Preprocessor& preprocessor, const SourceMap& sources, Job& job)
      : preprocessor_(preprocessor), sources_(sources), job_(job) {}

  void FileChanged(clang::SourceLocation start, FileChangeReason reason,
                   clang::SrcMgr::CharacteristicKind /*kind*/, clang::FileID /*previous*/) override {
    if (reason == EnterFile && sources_.is_own(start))
      job_.facts.own_files.push_back(sources_.locate(start).file);
  }

  bool FileNotFound(llvm::StringRef name) override {
    clang::PreprocessorLexer* lexer = preprocessor_.getCurrentFileLexer();
    Location location =
        lexer ? sources_.locate(static_cast<clang::Lexer*>(lexer)->getSourceLocation()) : Location{};
    // The directive's line has been read to its end.
    if (location.column == 1 && location.line > 1) --location.line;
    location.column = 1;
    job_.missing_headers.push_back(
        {location, "'" + name.str() + "' file not found",
         "give its folder with -p BUILD_DIR or after --, as -I FOLDER; if the build "
         "generates it, build first"});
    return true;
  }

 private:
  clang::Preprocessor& preprocessor_;
  const SourceMap& sources_;
  Job& job_;
};

class Consumer : public clang::ASTConsumer {
 public:
  Consumer(clang::Preprocessor& preprocessor, Job& job)
      : job_(job),
        sources_(preprocessor.getSourceManager(), job.unit.file),
        launches_(preprocessor, sources_) {
    sources_.set_toolkit_dir(job.unit.toolkit.include_dir);
    job.errors.use(sources_);
    preprocessor.addPPCallbacks(std::make_unique<FileWatcher>(preprocessor, sources_, job));
    if (job.shares_libraries()) {
      auto visibility = std::make_unique<Visibility>(preprocessor, sources_, *job.pass.preamble);
      visibility_ = visibility.get();
      preprocessor.addPPCallbacks(std::move(visibility));
    }
    if (job.pass.arch == 0) return;
    auto dependence = std::make_unique<ArchDependence>(preprocessor, sources_, job.thresholds);
    dependence_ = dependence.get();
    preprocessor.addPPCallbacks(std::move(dependence));
    preprocessor.setTokenWatcher([this](const clang::Token& token) {
      if (token.isOneOf(clang::tok::kw_for, clang::tok::kw_while, clang::tok::lesslessless) &&
          sources_.is_own(token.getLocation()))
        site_tokens_.push_back(token.getLocation());
    });
  }

  bool shouldSkipFunctionBody(clang::Decl* decl) override {
    if (!sources_.has_bodies(decl->getLocation())) return true;
    const clang::FunctionDecl* function = decl->getAsFunction();
    return job_.pass.arch == 0 && function && !runs_on_host(*function);
  }

  /// Instantiations arrive here, and are in no scope's list of declarations.
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (const clang::Decl* decl : group) {
      const auto* function = llvm::dyn_cast<clang::FunctionDecl>(decl);
      if (function && function->isTemplateInstantiation()) instantiations_.push_back(function);
    }
    return !doubts_preamble() && !(job_.pass.is_cancelled && job_.pass.is_cancelled());
  }

  void HandleInterestingDecl(clang::DeclGroupRef /*group*/) override {}

  void HandleTranslationUnit(clang::ASTContext& ast) override {
    if (doubts_preamble() || met_hidden_code(ast)) return;
    FunctionSet functions;
    for (const clang::Decl* decl : ast.getTranslationUnitDecl()->noload_decls())
      collect_functions(*decl, sources_, functions);
    for (const clang::Decl* decl : instantiations_) collect_functions(*decl, sources_, functions);
    ParsedUnit unit{
        ast, sources_, {functions.begin(), functions.end()}, job_.pass.arch != 0, job_.pass.arch == 0};

    if (unit.device_side) {
      job_.outcome.host_differs = dependence_->affects_host(unit);
      unit.host_side = job_.pass.may_serve_host && !job_.outcome.host_differs;
      const std::optional<clang::SourceLocation> unread =
          job_.pass.judges_loops ? judge_loops(unit, job_.errors.locations, job_.settings, job_.facts.loops)
                                 : std::nullopt;
      if (job_.errors.tolerated_error && job_.errors.problems.empty())
        report_loss(unread ? unread : first_lost(site_tokens_, unit));
    }
    launches_.collect(unit, job_.facts.launches);
    job_.finished = true;
  }

 private:
  bool doubts_preamble() const {
    return visibility_ && (job_.has_surprising_errors() || visibility_->includes_misread_header());
  }

  bool met_hidden_code(clang::ASTContext& ast) const {
    const auto is_hidden = [&](clang::SourceLocation location) { return !visibility_->is_visible(location); };
    return visibility_ && (llvm::any_of(job_.errors.cited, is_hidden) || visibility_->names_hidden_code(ast));
  }

  void report_loss(std::optional<clang::SourceLocation> location) {
    if (!location) return;
    job_.errors.problems.push_back({sources_.locate(*location), "the error below left this unread"});
    job_.errors.problems.push_back(*job_.errors.tolerated_error);
  }

  Job& job_;
  SourceMap sources_;
  LaunchCollector launches_;
  const ArchDependence* dependence_ = nullptr;
  Visibility* visibility_ = nullptr;
  std::vector<const clang::Decl*> instantiations_;
  std::vector<clang::SourceLocation> site_tokens_;
};

class PassAction : public DialectAction {
 public:
  explicit PassAction(Job& job) : DialectAction(job.unit), job_(job) {}

 private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*file*/) override {
    return std::make_unique<Consumer>(compiler.getPreprocessor(), job_);
  }

  Job& job_;
};

}  // namespace

PassOutcome run_pass(const Unit& unit, const Pass& pass, const Settings& settings, Trace& trace,
                     UnitFacts& facts, ArchThresholds& thresholds) {
  Job job{unit, pass, settings, facts, thresholds};

  if (std::shared_ptr<clang::CompilerInvocation> invocation = make_invocation(unit, pass.arch)) {
    std::vector<std::string>& includes = invocation->getPreprocessorOpts().Includes;
    if (pass.legacy_prelude) includes.insert(includes.begin(), memory_dir + "/legacy.h");
    if (pass.preamble)
      job.errors.tolerated_error = pass.preamble->index->first_error;
    else
      include_prelude(*invocation, unit);
    PassAction action(job);
    run_compiler(
        std::move(invocation), action, job.errors, trace,
        pass.preamble ? MemoryFiles{pass.preamble->precompiled, pass.preamble->libraries} : MemoryFiles{});
  } else {
    job.errors.problems.push_back({{}, "Clang cannot be set up with this file's flags"});
  }

  // What follows from a missing header says nothing new.
  for (const Problem& problem : job.missing_headers.empty() ? job.errors.problems : job.missing_headers) {
    if (!llvm::is_contained(facts.problems, problem)) facts.problems.push_back(problem);
    facts.status = std::max(facts.status, Status::partial);
  }
  if (!job.finished) facts.status = Status::failed;
  job.outcome.wants_legacy = job.errors.wants_legacy;
  job.outcome.doubts_preamble = job.shares_libraries() && (!job.finished || job.has_surprising_errors());
  return job.outcome;
}

}  // namespace watchdog::lint
