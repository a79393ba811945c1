#include "parse/error_log.hpp"

#include <clang/Basic/DiagnosticAST.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <llvm/ADT/StringExtras.h>

#include "parse/legacy.hpp"

namespace watchdog::lint {
namespace {

namespace diag = clang::diag;

/// Clang is stricter than nvcc about these, and still builds all the code.
constexpr unsigned harmless_errors[] = {
    diag::err_access,
    diag::err_access_ctor,
    diag::err_access_dtor,
    diag::err_goto_into_protected_scope,
    diag::err_switch_into_protected_scope,
    diag::err_missing_dependent_template_keyword,
    diag::err_typename_missing,
    diag::err_mismatched_exception_spec,
    diag::err_missing_exception_specification,
    diag::err_requires_positive_value,
    diag::err_pragma_loop_invalid_argument_type,
    diag::err_pragma_loop_compatibility,
    diag::err_pragma_loop_precedes_nonloop,
    diag::err_cuda_device_exceptions,
    diag::err_cuda_vla,
    diag::err_cuda_host_shared,
    diag::err_ref_bad_target,
    diag::err_attribute_not_type_attr,
    diag::err_attributes_are_not_compatible,
    diag::err_keyword_not_supported_on_target,
    diag::err_undefined_internal_type,
    diag::err_constexpr_var_requires_const_init,
    diag::err_template_param_shadow,
    diag::ext_compat_template_param_shadow,
};

/// nvcc allows these too, but Clang drops the expression, or the array and each statement that names it.
constexpr unsigned extensions[] = {
    diag::err_variable_object_no_init,
    diag::err_typecheck_pointer_arith_void_type,
    diag::err_typecheck_ordered_comparison_of_pointer_and_zero,
    diag::err_bad_reinterpret_cast_small_int,
};

constexpr std::size_t max_problems = 20;

}  // namespace

bool is_harmful(unsigned id, clang::DiagnosticsEngine::Level level, const clang::DiagnosticsEngine& engine) {
  if (level < clang::DiagnosticsEngine::Error || llvm::is_contained(harmless_errors, id)) return false;
  // PTX is not the host's assembly language.
  return clang::DiagnosticIDs::getCategoryNameFromID(
             engine.getDiagnosticIDs()->getCategoryNumberForDiag(id)) != "Inline Assembly Issue";
}

void ErrorLog::HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) {
  const unsigned id = diagnostic.getID();
  if (level != clang::DiagnosticsEngine::Note)
    follows_own_error_ = false;
  else if (follows_own_error_)
    cited.push_back(diagnostic.getLocation());
  if (!is_harmful(id, level, *diagnostic.getDiags())) return;
  llvm::SmallString<128> message;
  diagnostic.FormatDiagnostic(message);
  wants_legacy |= is_legacy_name(message.str().split('\'').second.split('\'').first);

  const clang::SourceLocation location = diagnostic.getLocation();
  const bool placed = sources_ && location.isValid();
  Problem problem{placed ? sources_->locate(location) : Location{}, std::string(message),
                  "if nvcc compiles this file, give its flags with -p BUILD_DIR or after --"};
  const bool in_library = placed && !problem.location.file.empty() && !sources_->is_own(location);
  follows_own_error_ = placed && !in_library;
  if (follows_own_error_) locations.push_back(location);
  if (const auto amendment = follows_own_error_ ? find_amendment(diagnostic) : std::nullopt)
    amendments.push_back(*amendment);
  const bool is_extension = llvm::is_contained(extensions, id);
  if ((in_library || is_extension) && level != clang::DiagnosticsEngine::Fatal) {
    if (!in_library || locations.empty()) tolerated_error = std::move(problem);
  } else if (problems.size() < max_problems && !llvm::is_contained(problems, problem)) {
    problems.push_back(std::move(problem));
  }
}

}  // namespace watchdog::lint
