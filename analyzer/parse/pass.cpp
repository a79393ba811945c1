#include "parse/pass.hpp"

#include <clang/Lex/PreprocessorOptions.h>

#include <format>

#include "launches/collect.hpp"
#include "loops/judge.hpp"
#include "parse/compiler.hpp"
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
        preprocessor_(compiler.getPreprocessor()),
        job_(job) {}

  void HandleTranslationUnit(clang::ASTContext& /*ast*/) override {
    if (is_swayed_by_preamble()) return;
    ParsedUnit unit = parsed_unit();
    if (!gets_its_turn(job_.pass)) return;
    unit.files_as_written = &job_.files;
    ErrorLog& errors = job_.log.errors;
    std::optional<clang::SourceLocation> lost;
    if (unit.device_side) {
      job_.outcome.host_differs = affects_host(unit);
      unit.host_side = job_.pass.may_serve_host && !job_.outcome.host_differs;
      if (job_.pass.judges_loops) lost = judge_loops(unit, errors.locations, job_.settings, job_.facts.loops);
    }
    if (errors.tolerated_error && errors.problems.empty()) {
      if (!lost) lost = first_lost_site(unit);
      if (lost)
        errors.problems = {{unit.sources.locate(*lost), "the error below left this unread"},
                           *errors.tolerated_error};
    }
    collect_launches(unit, preprocessor_, job_.facts.launches);
    job_.finished = true;
  }

 private:
  clang::Preprocessor& preprocessor_;
  Job& job_;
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
  if (pass.legacy_prelude)
    preprocessor.Includes.insert(preprocessor.Includes.begin(), memory_dir + "/legacy.h");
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
  // What follows from a missing header says nothing new.
  for (const Problem& problem : log.missing_headers.empty() ? log.errors.problems : log.missing_headers) {
    if (!llvm::is_contained(facts.problems, problem)) facts.problems.push_back(problem);
    facts.status = std::max(facts.status, Status::partial);
  }
  if (!job.finished) facts.status = Status::failed;
  job.outcome.used_head = pass.head.has_value();
  job.outcome.strayed_from_head = pass.head && !follows(pass.head->chain, log);
  job.outcome.header_bytes = log.header_bytes;
  job.outcome.amendments = std::move(log.errors.amendments);
  job.outcome.wants_legacy = log.errors.wants_legacy;
  job.outcome.doubts_preamble = pass.shares_libraries() && (!job.finished || log.has_surprising_errors());
  return job.outcome;
}

}  // namespace watchdog::lint
