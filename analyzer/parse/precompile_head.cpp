#include "parse/precompile_head.hpp"

#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Sema/Sema.h>

#include "parse/compiler.hpp"
#include "parse/legacy.hpp"
#include "parse/observer.hpp"
#include "parse/pch_writer.hpp"

namespace watchdog::lint {
namespace {

// Clang stores neither of these two in a precompiled header.

/// Errors that wait for their function to be called.
bool has_deferred_errors(const clang::Sema& sema) {
  for (const auto& [function, diagnostics] : sema.DeviceDeferredDiags) {
    for (const auto& [location, diagnostic] : diagnostics) {
      const unsigned id = diagnostic.getDiagID();
      if (is_harmful(id, sema.Diags.getDiagnosticLevel(id, location), sema.Diags)) return true;
    }
  }
  return false;
}

bool leaves_a_macro_pushed(const clang::SourceManager& sources) {
  std::size_t pushes = 0;
  std::size_t pops = 0;
  for (unsigned index = 1; index < sources.local_sloc_entry_size(); ++index) {
    const clang::SrcMgr::SLocEntry& entry = sources.getLocalSLocEntry(index);
    if (!entry.isFile()) continue;
    const llvm::StringRef text = entry.getFile().getContentCache().getBufferDataIfLoaded().value_or("");
    pushes += text.count("push_macro");
    pops += text.count("pop_macro");
  }
  return pushes != pops;
}

class HeadAction : public DialectAction {
 public:
  HeadAction(const Unit& unit, const Pass& pass) : DialectAction(unit), pass_(pass) {}

  ParseLog log;
  PrecompiledHead result;

 private:
  class Writer : public PchWriter {
   public:
    Writer(clang::CompilerInstance& compiler, HeadAction& action, const Observer& observer)
        : PchWriter(compiler), action_(action), observer_(observer) {}

    void HandleTranslationUnit(clang::ASTContext& ast) override {
      if (!action_.is_flawless() || observer_.is_swayed_by_preamble()) return;
      if (std::string bytes = write(ast); !bytes.empty())
        action_.result = {std::move(bytes), observer_.take_notes(getWriter())};
    }

   private:
    HeadAction& action_;
    const Observer& observer_;
  };

  bool is_flawless() const {
    return log.errors.problems.empty() && !log.errors.tolerated_error &&
           !has_deferred_errors(getCompilerInstance().getSema()) &&
           !leaves_a_macro_pushed(getCompilerInstance().getSourceManager());
  }

  clang::TranslationUnitKind getTranslationUnitKind() override { return clang::TU_Prefix; }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*file*/) override {
    compiler.getLangOpts().CompilingPCH = true;
    auto observer = std::make_unique<Observer>(compiler, unit, pass_, log, thresholds_);
    auto writer = std::make_unique<Writer>(compiler, *this, *observer);
    std::vector<std::unique_ptr<clang::ASTConsumer>> both;
    both.push_back(std::move(observer));
    both.push_back(std::move(writer));
    return std::make_unique<clang::MultiplexConsumer>(std::move(both));
  }

  const Pass& pass_;
  ArchThresholds thresholds_;
};

}  // namespace

PrecompiledHead precompile_head(const Unit& unit, const Pass& pass, llvm::StringRef directives,
                                Trace& trace) {
  std::shared_ptr<clang::CompilerInvocation> invocation = make_invocation(unit, pass.arch);
  if (!invocation) return {};
  replace_source(*invocation, directives);
  if (pass.legacy_prelude) include_legacy_prelude(*invocation);
  HeadAction action(unit, pass);
  run_compiler(std::move(invocation), action, action.log.errors, trace,
               {pass.preamble->precompiled, pass.preamble->libraries});
  return std::move(action.result);
}

}  // namespace watchdog::lint
