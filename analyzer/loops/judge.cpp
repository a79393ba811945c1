#include "loops/judge.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTLambda.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Basic/SourceManager.h>

#include <set>

#include "loops/counted.hpp"
#include "loops/explain/diagnosis.hpp"
#include "loops/explain/trips.hpp"
#include "loops/join.hpp"
#include "loops/model/build.hpp"
#include "parse/execution_space.hpp"

namespace watchdog::lint {
namespace {

using clang::FunctionDecl;
using Evidence = LoopFact::Evidence;

std::string verdict_of(Rule rule) {
  if (rule == Rule::infinite_loop) return "infinite";
  return rule == Rule::counter_overflow ? "overflow" : "unbounded";
}

class Judge {
 public:
  Judge(const ParsedUnit& unit, Callees& callees, const std::vector<clang::SourceLocation>& errors,
        const Settings& settings, std::vector<LoopFact>& facts)
      : unit_(unit), errors_(errors), settings_(settings), facts_(facts), callees_(callees) {}

  std::optional<clang::SourceLocation> run() {
    // What is marked for the device, and what that calls: a constexpr function needs no mark.
    llvm::SetVector<const FunctionDecl*> functions;
    for (const FunctionDecl* function : unit_.functions) {
      if (unit_.sources.is_own(function->getLocation()) && runs_on_device(*function))
        functions.insert(function);
    }
    for (std::size_t next = 0; next < functions.size(); ++next) {
      for (const FunctionDecl* callee : callees_.outline(*functions[next]).callees) {
        const bool can_run =
            callee->isConstexpr() || runs_on_device(*callee) || clang::isLambdaCallOperator(callee);
        if (can_run && callee->getBody() && unit_.sources.is_own(callee->getLocation()))
          functions.insert(callee);
      }
    }
    for (const FunctionDecl* function : functions) {
      if (!function->isDependentContext()) judge(*function);
    }
    // A template's own text is judged only for the loops that no instantiation has reached.
    for (const LoopFact& fact : facts_) {
      if (fact.evidence == Evidence::compiled && fact.site.kind == "loop")
        reached_.insert(fact.site.location);
    }
    for (const FunctionDecl* function : functions) {
      if (function->isDependentContext()) judge(*function);
    }
    merge_loop_facts(facts_);
    return unread_;
  }

 private:
  void judge(const FunctionDecl& function) {
    function_ = &function;
    evidence_ = function.isDependentContext() ? Evidence::uninstantiated : Evidence::compiled;
    std::vector<clang::SourceLocation> loops = callees_.outline(function).loops;
    if (function.isDependentContext())
      std::erase_if(
          loops, [&](clang::SourceLocation loop) { return reached_.contains(unit_.sources.locate(loop)); });
    // One instantiation that is reported is enough, and failing to prove a loop is what takes long.
    std::erase_if(loops, [&](clang::SourceLocation loop) { return reported_.contains(loop); });
    if (!loops.empty() && !function.isDependentContext() && !settings_.explain) pass_constant_loops(loops);
    if (!loops.empty() && !judge_loops_in(loops, Inlining::light)) judge_loops_in(loops, Inlining::thorough);

    const auto leads_back = [&](const FunctionDecl* callee) {
      return callees_.reachable_from(*callee).contains(&function);
    };
    if (llvm::any_of(callees_.outline(function).callees, leads_back)) judge_recursion();
    if (settings_.explain && is_kernel(function)) {
      const std::unique_ptr<FunctionModel> model = model_loops(function, callees_, Inlining::thorough);
      Prover prover(*model);
      const std::string work = model->obstacle ? "no bound" : describe_work(*model, prover);
      facts_.push_back({evidence_,
                        {unit_.sources.locate(function.getLocation()), "kernel",
                         work == "no bound" ? "unbounded" : "bounded", "work per thread: " + work}});
    }
  }

  void pass_constant_loops(std::vector<clang::SourceLocation>& loops) {
    const llvm::DenseSet<clang::SourceLocation> constant = constant_loops(*function_);
    std::erase_if(loops, [&](clang::SourceLocation loop) {
      if (!constant.contains(loop)) return false;
      if (constant_.insert(loop).second)
        facts_.push_back({evidence_, {unit_.sources.locate(loop), "loop", "bounded"}});
      return true;
    });
  }

  std::optional<Proof> prove(const Loop& loop, Prover& prover) const {
    return settings_.strict || settings_.explain ? prover.prove_with_fewest_assumptions(loop)
                                                 : prover.prove(loop);
  }

  bool passes(const std::optional<Proof>& proof) const {
    return proof && (!settings_.strict || (proof->assumed & doubtful_assumptions) == 0);
  }

  /// Returns false, and records nothing, if more inlining might change a verdict.
  bool judge_loops_in(const std::vector<clang::SourceLocation>& locations, Inlining inlining) {
    const std::unique_ptr<FunctionModel> model = model_loops(*function_, callees_, inlining);
    Prover prover(*model);
    llvm::DenseSet<clang::SourceLocation> pending(locations.begin(), locations.end());
    const std::size_t facts_before = facts_.size();
    for (const Loop& loop : model->loops) {
      if (model->obstacle || loop.is_inlined || !pending.erase(loop.location)) continue;
      const std::optional<Proof> proof = loop.repeats->has(from_error) ? std::nullopt : prove(loop, prover);

      if (!passes(proof) && model->skipped_a_helper) {
        facts_.resize(facts_before);
        return false;
      }
      record(loop, proof, *model, prover);
    }
    for (const clang::SourceLocation location : locations) {
      if (!pending.contains(location)) continue;
      if (model->obstacle)
        report(location, "loop", diagnose_obstacle(model->obstacle));
      else
        facts_.push_back({Evidence::dead_code,
                          {unit_.sources.locate(location), "loop", "bounded", "it is never reached"}});
    }
    return true;
  }

  void judge_recursion() {
    const std::unique_ptr<FunctionModel> model = model_recursion(*function_, callees_);
    Prover prover(*model);
    const Loop& whole = model->loops.back();
    const std::optional<Proof> proof = model->obstacle ? std::nullopt : prove(whole, prover);
    std::vector<const Loop*> calls;
    std::vector<const Loop*> culprits;
    for (const Loop& call : model->loops) {
      if (!call.is_recursion || &call == &whole) continue;
      calls.push_back(&call);
      if (!proof && !prover.prove(call)) culprits.push_back(&call);
    }
    for (const Loop* call : culprits.empty() ? calls : culprits) record(*call, proof, *model, prover);
    if (model->obstacle && calls.empty())
      report(function_->getLocation(), "recursion", diagnose(whole, *model, prover, unit_.sources));
  }

  bool is_damaged(const Loop& loop) const {
    const clang::SourceManager& sources = unit_.ast.getSourceManager();
    const auto may_be_inside = [&](clang::SourceLocation error) {
      return sources.isPointWithin(error, loop.location, function_->getEndLoc());
    };
    const auto has_error = [](const Variable& variable) {
      return variable.next->has(from_error) || variable.now->has(from_error);
    };
    return loop.is_damaged || loop.repeats->has(from_error) || llvm::any_of(loop.variables, has_error) ||
           llvm::any_of(errors_, may_be_inside);
  }

  void record(const Loop& loop, const std::optional<Proof>& proof, FunctionModel& model, Prover& prover) {
    const char* kind = loop.is_recursion ? "recursion" : "loop";

    if (passes(proof)) {
      const std::string reason = settings_.explain ? describe_proof(loop, *proof, model.terms, prover) : "";
      facts_.push_back({evidence_, {unit_.sources.locate(loop.location), kind, "bounded", reason}});
    } else if (proof) {
      report(loop.location, kind, diagnose_doubt(loop, *proof, prover));
    } else if (is_damaged(loop)) {
      unread_ = loop.location;
      facts_.push_back(
          {evidence_,
           {unit_.sources.locate(loop.location), kind, "unread", "it depends on code that did not parse"}});
    } else {
      report(loop.location, kind, diagnose(loop, model, prover, unit_.sources));
    }
  }

  void report(clang::SourceLocation location, const char* kind, Finding finding) {
    reported_.insert(location);
    finding.location = unit_.sources.locate(location);
    const FunctionDecl* named = function_;
    while (clang::isLambdaCallOperator(named) &&
           llvm::isa_and_nonnull<FunctionDecl>(named->getParentFunctionOrMethod()))
      named = llvm::cast<FunctionDecl>(named->getParentFunctionOrMethod());
    finding.function = named->getNameAsString();
    for (Note& note : finding.notes) {
      if (note.location.file.empty()) note.location = finding.location;
    }
    if (function_->getTemplateSpecializationArgs() && function_->isTemplateInstantiation()) {
      std::string name;
      llvm::raw_string_ostream text(name);
      function_->getNameForDiagnostic(text, function_->getASTContext().getPrintingPolicy(),
                                      /*Qualified=*/false);
      if (name.size() < 120)
        finding.notes.push_back({unit_.sources.locate(function_->getLocation()), "in '" + name + "'"});
    }
    const Site site{finding.location, kind, verdict_of(finding.rule), finding.message};
    facts_.push_back({evidence_, site, std::move(finding)});
  }

  const ParsedUnit& unit_;
  const std::vector<clang::SourceLocation>& errors_;
  const Settings& settings_;
  std::vector<LoopFact>& facts_;
  Callees& callees_;
  /// The loops that some compiled function runs.
  std::set<Location> reached_;
  /// Those that have been passed for their constant bounds.
  llvm::DenseSet<clang::SourceLocation> constant_;
  llvm::DenseSet<clang::SourceLocation> reported_;
  std::optional<clang::SourceLocation> unread_;
  const FunctionDecl* function_ = nullptr;
  Evidence evidence_ = Evidence::compiled;
};

}  // namespace

std::optional<clang::SourceLocation> judge_loops(const ParsedUnit& unit, Callees& callees,
                                                 const std::vector<clang::SourceLocation>& errors,
                                                 const Settings& settings, std::vector<LoopFact>& facts) {
  return Judge(unit, callees, errors, settings, facts).run();
}

}  // namespace watchdog::lint
