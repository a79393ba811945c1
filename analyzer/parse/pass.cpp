#include "parse/pass.hpp"

#include <clang/Lex/PreprocessorOptions.h>

#include <format>

#include "cache/results.hpp"
#include "launches/collect.hpp"
#include "loops/judge.hpp"
#include "loops/model/callees.hpp"
#include "parse/compiler.hpp"
#include "parse/held_kernels.hpp"
#include "parse/legacy.hpp"
#include "parse/observer.hpp"

namespace watchdog::lint {
namespace {

struct Job {
  const Unit& unit;
  const Pass& pass;
  const Settings& settings;
  UnitFacts& facts;
  ArchThresholds& thresholds;
  Snapshot& files;
  ParseLog log;
  PassOutcome outcome;
  bool finished = false;
  std::optional<KernelFacts> kernels_to_keep;
};

bool gets_its_turn(const Pass& pass) {
  if (!pass.turn) return true;
  pass.turn->wait(Turn::waiting);
  return *pass.turn == Turn::given;
}

/// Whether each header of the chain has included the next, and none was read twice.
bool follows(llvm::ArrayRef<std::string> chain, const ParseLog& log) {
  return log.chain_links + 1 >= chain.size() &&
         llvm::all_of(chain, [&](const std::string& file) { return llvm::count(log.own_files, file) == 1; });
}

/// Runs the rules once the unit is parsed.
class Consumer : public Observer {
 public:
  Consumer(clang::CompilerInstance& compiler, Job& job)
      : Observer(compiler, job.unit, job.pass, job.log, job.thresholds),
        compiler_(compiler),
        job_(job),
        errors_(job.log.errors),
        judges_loops_(job.pass.arch != 0 && job.pass.judges_loops),
        kernels_(compiler, job.pass) {}

  void HandleCXXImplicitFunctionInstantiation(clang::FunctionDecl* function) override {
    kernels_.consider(*function);
  }

  void HandleTranslationUnit(clang::ASTContext& /*ast*/) override {
    ParsedUnit unit = parsed_unit();
    ParsedUnit added = unit;
    added.functions = instantiate_kernels(unit);
    if (is_swayed_by_preamble() || !gets_its_turn(job_.pass) || job_.pass.is_unwanted()) return;
    unit.files_as_written = &job_.files;
    if (unit.device_side) {
      job_.outcome.host_differs = affects_host(unit);
      unit.host_side = job_.pass.may_serve_host && !job_.outcome.host_differs;
    }
    ParsedUnit whole = unit;
    whole.functions.append_range(added.functions);
    job_.outcome.wants_legacy = job_.pass.legacy_prelude && relies_on_legacy_prelude(whole);
    const bool launches_need_kernels = !added.functions.empty() && bear_on_launches(added.functions, whole);
    if (judges_loops_) judge_all_loops(unit, added, !launches_need_kernels);
    if (errors_.tolerated_error && errors_.problems.empty()) {
      if (!lost_) lost_ = first_lost_site(whole);
      if (lost_)
        errors_.problems = {{unit.sources.locate(*lost_), "the error below left this unread"},
                            *errors_.tolerated_error};
    }
    collect_launches(launches_need_kernels ? whole : unit, compiler_.getPreprocessor(), job_.facts.launches);
    job_.finished = true;
  }

 private:
  void see(const clang::Token& token) override {
    if (judges_loops_) kernels_.see(token);
  }

  /// Returns the functions that this adds to the unit's: none, if the kernels' loops are recalled.
  std::vector<const clang::FunctionDecl*> instantiate_kernels(const ParsedUnit& unit) {
    if (kernels_.empty()) return {};
    // A file that includes itself is one of its own headers.
    if (job_.pass.results && llvm::count(job_.log.own_files, job_.unit.file) == 1) {
      auto loops = kernels_.recall(unit, job_.pass.results->find_kernels(job_.unit, job_.pass.arch));
      if (loops && !bear_on_launches({}, unit)) {
        kernel_loops_ = std::move(*loops);
        job_.outcome.took_shortcut = true;
        return {};
      }
    }
    kernels_.instantiate();
    const llvm::DenseSet<const clang::FunctionDecl*> present(llvm::from_range, unit.functions);
    std::vector<const clang::FunctionDecl*> added = parsed_unit().functions;
    std::erase_if(added, [&](const clang::FunctionDecl* function) { return present.contains(function); });
    return added;
  }

  /// The kernels are judged by themselves, so that what is found in them holds whatever else the unit has.
  void judge_all_loops(const ParsedUnit& unit, const ParsedUnit& added, bool may_keep) {
    Callees callees(unit.sources);
    if (!added.functions.empty()) {
      lost_ = judge_loops(added, callees, errors_.locations, job_.settings, kernel_loops_);
      if (may_keep && !lost_ && errors_.problems.empty() && errors_.locations.empty() &&
          job_.log.missing_headers.empty())
        job_.kernels_to_keep = kernels_.remember(kernel_loops_, added, callees);
    }
    job_.facts.loops.append_range(kernel_loops_);
    if (const auto lost = judge_loops(unit, callees, errors_.locations, job_.settings, job_.facts.loops))
      lost_ = lost;
  }

  clang::CompilerInstance& compiler_;
  Job& job_;
  ErrorLog& errors_;
  const bool judges_loops_;
  HeldKernels kernels_;
  std::vector<LoopFact> kernel_loops_;
  /// A site that an error has kept from the rules.
  std::optional<clang::SourceLocation> lost_;
};

class PassAction : public DialectAction {
 public:
  explicit PassAction(Job& job) : DialectAction(job.unit), job_(job) {}

 private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*file*/) override {
    return std::make_unique<Consumer>(compiler, job_);
  }

  Job& job_;
};

void parse(std::shared_ptr<clang::CompilerInvocation> invocation, Job& job, Trace& trace) {
  const Pass& pass = job.pass;
  clang::PreprocessorOptions& preprocessor = invocation->getPreprocessorOpts();
  if (pass.legacy_prelude && !pass.head) include_legacy_prelude(*invocation);
  MemoryFiles memory;
  if (pass.preamble) {
    job.log.errors.tolerated_error = pass.preamble->index->error;
    memory = {pass.preamble->precompiled, pass.preamble->libraries};
  } else {
    include_prelude(*invocation, job.unit);
  }
  if (pass.head) {
    memory.head = pass.head->precompiled;
    replace_source(*invocation, pass.head->source);
    preprocessor.PrecompiledPreambleBytes = {pass.head->size, true};
    // The head has them already, and may have changed them.
    preprocessor.Macros.clear();
  }
  memory.amendments = pass.amendments;
  for (const auto& [name, body] : pass.amendments.macros())
    preprocessor.addMacroDef(std::format("{}={}", name, body));
  PassAction action(job);
  run_compiler(std::move(invocation), action, job.log.errors, trace, memory);
}

}  // namespace

PassOutcome run_pass(const Unit& unit, const Pass& pass, const Settings& settings, Trace& trace,
                     UnitFacts& facts, ArchThresholds& thresholds) {
  Job job{unit, pass, settings, facts, thresholds, trace.files()};
  ParseLog& log = job.log;
  if (std::shared_ptr<clang::CompilerInvocation> invocation = make_invocation(unit, pass.arch))
    parse(std::move(invocation), job, trace);
  else
    log.errors.problems.push_back({{}, "Clang cannot be set up with this file's flags"});

  if (!gets_its_turn(pass)) return {};
  facts.own_files.append_range(log.own_files);
  facts.hints.header_bytes = std::max(facts.hints.header_bytes, log.header_bytes);
  facts.hints.lacked_a_header |= !log.missing_headers.empty();
  // What follows from a missing header says nothing new.
  for (const Problem& problem : log.missing_headers.empty() ? log.errors.problems : log.missing_headers) {
    if (!llvm::is_contained(facts.problems, problem)) facts.problems.push_back(problem);
    facts.status = std::max(facts.status, Status::partial);
  }
  if (!job.finished) facts.status = Status::failed;
  if (job.kernels_to_keep) pass.results->store_kernels(unit, pass.arch, *job.kernels_to_keep, trace);
  job.outcome.took_shortcut |= pass.head.has_value();
  job.outcome.strayed_from_head = pass.head && !follows(pass.head->chain, log);

  job.outcome.amendments = std::move(log.errors.amendments);
  job.outcome.wants_legacy |= !pass.legacy_prelude && log.errors.wants_legacy;
  job.outcome.doubts_preamble = pass.shares_libraries() && (!job.finished || log.has_surprising_errors());
  return job.outcome;
}

}  // namespace watchdog::lint
