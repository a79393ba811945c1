#include "parse/compiler.hpp"

#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Parse/ParseAST.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

#include <map>
#include <mutex>

#include "model/embedded.hpp"
#include "model/paths.hpp"
#include "parse/search_path.hpp"

namespace watchdog::lint {
namespace {

using Flags = std::vector<std::string>;

/// A folder of the installation. The build tree has the same layout.
std::string installed(llvm::StringRef from_program) {
  const std::string program = llvm::sys::fs::getMainExecutable(nullptr, nullptr);
  return canonical_path(from_program, llvm::sys::path::parent_path(program));
}

/// Asks Clang's driver, which finds the C++ library. That is slow, so answers are kept.
std::shared_ptr<clang::CompilerInvocation> ask_driver(const Flags& flags) {
  static std::mutex mutex;
  static std::map<Flags, std::unique_ptr<clang::CompilerInvocation>> answers;
  const std::scoped_lock lock(mutex);
  const auto [answer, added] = answers.try_emplace(flags);
  if (added) {
    static const std::string resources = installed(WATCHDOG_CLANG_RESOURCES_FROM_PROGRAM);
    std::vector<const char*> arguments{"clang",
                                       "-fsyntax-only",
                                       "-resource-dir",
                                       resources.c_str(),
                                       "-Wno-everything",
                                       "-ferror-limit=0",
                                       "-fno-spell-checking",
                                       "-ftemplate-depth=2048",
                                       "-fconstexpr-steps=100000000"};
    for (const std::string& flag : flags) arguments.push_back(flag.c_str());
    arguments.push_back("-");
    clang::DiagnosticOptions options;
    clang::IgnoringDiagConsumer silence;
    const auto disk = llvm::vfs::getRealFileSystem();
    answer->second = clang::createInvocation(
        arguments, {.Diags = clang::CompilerInstance::createDiagnostics(*disk, options, &silence, false),
                    .RecoverOnError = true});
  }
  return answer->second ? std::make_shared<clang::CompilerInvocation>(*answer->second) : nullptr;
}

Flags driver_flags(const Unit& unit, unsigned arch) {
  Flags flags{"-x", unit.language == Language::c ? "c" : "c++"};
  if (unit.language == Language::clang_cuda) {
    flags = {"-x",
             "cuda",
             "-nocudainc",
             "-nocudalib",
             arch == 0 ? "--cuda-host-only" : "--cuda-device-only",
             "--cuda-gpu-arch=sm_90"};
  }
  llvm::append_range(flags, unit.flags);
  return flags;
}

Flags compiler_macros(const Unit& unit, unsigned arch) {
  Flags macros;
  if (arch != 0) {
    macros = {"-U__CUDA_ARCH__", llvm::formatv("-D__CUDA_ARCH__={0}", arch), "-DCUDA_DOUBLE_MATH_FUNCTIONS"};
    if (llvm::is_contained(unit.specific_architectures, arch)) {
      macros.push_back(llvm::formatv("-D__CUDA_ARCH_FEAT_SM{0}_ALL", arch / 10));
      macros.push_back(llvm::formatv("-D__CUDA_ARCH_SPECIFIC__={0}", arch));
      macros.push_back(llvm::formatv("-D__CUDA_ARCH_FAMILY_SPECIFIC__={0}", arch));
    }
  }
  if (unit.language != Language::nvcc_cuda) return macros;
  // Libraries take __CUDA__ to mean Clang's dialect. Without it they see nvcc with Clang as host compiler.
  llvm::append_values(macros, "-U__CUDA__", "-D__CUDACC__", "-D__NVCC__", "-D__CUDACC_VER_BUILD__=99",
                      "-D__NVCC_DIAG_PRAGMA_SUPPORT__", "-D__CUDACC_DEVICE_ATOMIC_BUILTINS__");
  for (const char* prefix : {"__CUDACC_VER", "__CUDA_API_VER"}) {
    macros.push_back(llvm::formatv("-D{0}_MAJOR__={1}", prefix, unit.toolkit.major));
    macros.push_back(llvm::formatv("-D{0}_MINOR__={1}", prefix, unit.toolkit.minor));
  }
  macros.push_back(llvm::formatv("-D__CUDA_ARCH_LIST__={0:$[,]}", llvm::iterator_range(unit.architectures)));
  return macros;
}

void add_search_paths(clang::HeaderSearchOptions& search, const Unit& unit) {
  const auto defaults = std::exchange(search.UserEntries, {});
  for (const std::string& path : unit.include_dirs)
    search.AddPath(path, clang::frontend::Angled, false, true);
  for (const std::string& path : unit.system_include_dirs)
    search.AddPath(path, clang::frontend::System, false, true);
  llvm::append_range(search.UserEntries, defaults);
  // Last of all, GCC's own headers, for those that Clang lacks: omp.h, quadmath.h.
  const auto for_cxx = unit.language == Language::c ? ask_driver({"-x", "c++"}) : nullptr;
  for (const auto& entry : for_cxx ? for_cxx->getHeaderSearchOpts().UserEntries : defaults) {
    const auto [install, rest] = llvm::StringRef(entry.Path).split("/../../../../include/c++/");
    if (!rest.empty() && !rest.contains('/'))
      search.AddPath(install.str() + "/include", clang::frontend::After, false, true);
  }
  for (llvm::StringRef flag : unit.flags) {
    if (flag.consume_front("--gcc-install-dir="))
      search.AddPath(flag.str() + "/include", clang::frontend::After, false, true);
  }
  static const std::string ours = installed(WATCHDOG_INCLUDE_FROM_PROGRAM);
  search.AddPath(ours, clang::frontend::After, false, true);
}

}  // namespace

std::shared_ptr<clang::CompilerInvocation> make_invocation(const Unit& unit, unsigned arch) {
  std::shared_ptr<clang::CompilerInvocation> invocation = ask_driver(driver_flags(unit, arch));
  if (!invocation) return nullptr;
  clang::FrontendOptions& frontend = invocation->getFrontendOpts();
  clang::InputKind kind = frontend.Inputs.front().getKind();
  if (unit.is_cuda()) {
    kind = clang::Language::CUDA;
    invocation->getLangOpts().CUDA = true;
    invocation->getLangOpts().GPURelocatableDeviceCode = true;
    // The version decides which function a launch calls.
    invocation->getTargetOpts().SDKVersion = llvm::VersionTuple(unit.toolkit.major, unit.toolkit.minor);
  }
  frontend.Inputs = {clang::FrontendInputFile(unit.file, kind)};
  frontend.SkipFunctionBodies = true;
  frontend.DisableFree = false;
  invocation->getDiagnosticOpts().ShowCarets = false;

  add_search_paths(invocation->getHeaderSearchOpts(), unit);
  clang::PreprocessorOptions& preprocessor = invocation->getPreprocessorOpts();
  const Flags builtin = compiler_macros(unit, arch);
  for (const llvm::StringRef macro : llvm::concat<const std::string>(builtin, unit.macros))
    preprocessor.Macros.emplace_back(macro.drop_front(2), /*undefine=*/macro.starts_with("-U"));
  preprocessor.Includes = unit.forced_includes;
  preprocessor.AllowPCHWithCompilerErrors = true;
  return invocation;
}

std::vector<std::string> library_search_path(const Unit& unit) {
  std::vector<std::string> folders;
  const std::shared_ptr<clang::CompilerInvocation> invocation = make_invocation(unit, 0);
  if (!invocation) return folders;
  for (const auto& entry : invocation->getHeaderSearchOpts().UserEntries) {
    if (entry.Path.contains("/c++") || llvm::is_contained(unit.system_include_dirs, entry.Path))
      folders.push_back(entry.Path);
  }
  return folders;
}

void include_prelude(clang::CompilerInvocation& invocation, const Unit& unit) {
  if (!unit.is_cuda()) return;
  std::vector<std::string>& includes = invocation.getPreprocessorOpts().Includes;
  includes.insert(includes.begin(),
                  memory_dir + (unit.language == Language::nvcc_cuda ? "/nvcc.h" : "/clang.h"));
}

void replace_source(clang::CompilerInvocation& invocation, llvm::StringRef text) {
  const llvm::StringRef file = invocation.getFrontendOpts().Inputs.front().getFile();
  invocation.getPreprocessorOpts().addRemappedFile(
      file, llvm::MemoryBuffer::getMemBufferCopy(text, file).release());
}

void run_compiler(std::shared_ptr<clang::CompilerInvocation> invocation, clang::FrontendAction& action,
                  clang::DiagnosticConsumer& errors, Trace& trace, const MemoryFiles& extra) {
  llvm::StringMap<llvm::StringRef> memory{{"headers", extra.headers}};
  for (const char* name : {"nvcc.h", "clang.h", "legacy.h"}) memory[name] = embedded_file(name);
  if (!extra.precompiled.empty()) {
    memory["precompiled"] = extra.precompiled;
    if (!extra.head.empty()) memory["head"] = extra.head;
    clang::PreprocessorOptions& preprocessor = invocation->getPreprocessorOpts();
    preprocessor.ImplicitPCHInclude = memory_dir + (extra.head.empty() ? "/precompiled" : "/head");
    // Preambles checks it, and allows more differences than Clang would.
    preprocessor.DisablePCHOrModuleValidation = clang::DisableValidationForModuleKind::PCH;
  }

  clang::CompilerInstance compiler(std::move(invocation));
  compiler.setVirtualFileSystem(source_files(trace, std::move(memory), extra.amendments));
  compiler.createDiagnostics(&errors, /*ShouldOwnClient=*/false);
  compiler.ExecuteAction(action);
}

void DialectAction::ExecuteAction() {
  clang::CompilerInstance& compiler = getCompilerInstance();
  compiler.createSema(getTranslationUnitKind(), nullptr);
  if (unit.language == Language::nvcc_cuda && !compiler.getPreprocessorOpts().ImplicitPCHInclude.empty()) {
    compiler.getSema().GlobalNewDeleteDeclared = true;
  } else if (unit.language == Language::nvcc_cuda) {
    // Clang would declare one operator new for each side, and the one in <new> could match neither.
    compiler.getLangOpts().CUDA = false;
    compiler.getSema().DeclareGlobalNewDelete();
    compiler.getLangOpts().CUDA = true;
  }
  clang::ParseAST(compiler.getSema(), /*PrintStats=*/false, /*SkipFunctionBodies=*/true);
}

}  // namespace watchdog::lint
