#include "command/translate.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "command/host_compiler.hpp"
#include "command/options.hpp"
#include "model/paths.hpp"
#include "model/usage_error.hpp"

namespace watchdog::lint {
namespace {

using llvm::StringRef;
namespace path = llvm::sys::path;

std::string program_name(StringRef argument) {
  std::string name = path::filename(argument, path::Style::windows).lower();
  if (name.ends_with(".exe")) name.resize(name.size() - 4);
  return name;
}

/// Drops what stands in front of the compiler: ccache, "cmake -E env A=1" and the like.
llvm::ArrayRef<std::string> from_compiler(llvm::ArrayRef<std::string> arguments) {
  const auto rest = arguments.drop_until([](StringRef argument) {
    const std::string name = program_name(argument);
    const StringRef stem = StringRef(name).rtrim("0123456789.-");
    return !argument.starts_with("-") && !argument.contains('=') &&
           (llvm::is_contained({"nvcc_wrapper", "cl", "clang-cl"}, stem) || stem.ends_with("++") ||
            stem.ends_with("clang") || stem.ends_with("gcc") || stem == "cc" || stem == "nvcc");
  });
  return rest.empty() ? arguments : rest;
}

std::optional<Language> language_of(StringRef file, StringRef named, StringRef compiler) {
  const StringRef extension = path::extension(file);
  const bool cuda = named.empty() ? extension == ".cu" || is_header(file) || compiler == "nvcc_wrapper"
                                  : named == "cu" || named == "cuda";
  if (cuda) return compiler.contains("clang") ? Language::clang_cuda : Language::nvcc_cuda;
  if (named == "c" || (named.empty() && extension == ".c"))
    return named.empty() && compiler.contains("++") ? Language::cxx : Language::c;
  if (named == "c++" || llvm::is_contained({".cpp", ".cc", ".cxx", ".c++", ".C"}, extension))
    return Language::cxx;
  return std::nullopt;
}

/// Reads sm_86, compute_90a, lto_100f, native, all and all-major.
void add_architecture(StringRef name, Unit& unit) {
  if (llvm::is_contained({"native", "all", "all-major"}, name)) {
    // The GPU that "native" stood for is not known here, so it could be any.
    for (const unsigned arch : {500U, 600U, 700U, 750U, 800U, 860U, 890U, 900U, 1000U, 1200U}) {
      const unsigned toolkit = (unit.toolkit.major * 100) + unit.toolkit.minor;
      if ((arch >= 750 || toolkit < 1300) && (arch < 1000 || toolkit >= 1208))
        unit.architectures.push_back(arch);
    }
    return;
  }
  StringRef number = name.split('_').second;
  unsigned value = 0;
  if (number.consumeInteger(10, value) || value == 0 || value > 9999) return;
  unit.architectures.push_back(value * 10);
  if (number.starts_with("a")) unit.specific_architectures.push_back(value * 10);
}

/// GCC's and MSVC's names for a standard, as Clang spells them. nvcc always allows GNU extensions.
std::string standard_flag(StringRef name, const Unit& unit) {
  const bool cxx = name.contains("++");
  if (cxx == (unit.language == Language::c)) return {};
  if (name == "c++latest") name = "c++23";
  if (unit.language == Language::nvcc_cuda && name.consume_front("c++")) return "-std=gnu++" + name.str();
  return "-std=" + name.str();
}

void apply(const Option& option, Unit& unit) {
  const StringRef value = option.value;
  const auto as_path = [&] { return canonical_path(value.trim('"'), unit.directory); };
  switch (option.meaning) {
    case Meaning::define:
      return unit.macros.push_back("-D" + option.value);
    case Meaning::undefine:
      return unit.macros.push_back("-U" + option.value);
    case Meaning::include_dir:
      return unit.include_dirs.push_back(as_path());
    case Meaning::system_include_dir:
      return unit.system_include_dirs.push_back(as_path());
    case Meaning::forced_include:
      return unit.forced_includes.push_back(llvm::sys::fs::exists(as_path()) ? as_path() : option.value);
    case Meaning::standard:
      if (std::string flag = standard_flag(value, unit); !flag.empty()) unit.flags.push_back(std::move(flag));
      return;
    case Meaning::output:
      unit.output = as_path();
      return;
    case Meaning::architecture:
      for (const StringRef name : llvm::split(value, ',')) add_architecture(name, unit);
      return;
    case Meaning::generate_code:
      return add_architecture(value.split("arch=").second.split(',').first, unit);
    case Meaning::default_stream:
      if (value == "per-thread") unit.macros.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
      return;
    case Meaning::host_compiler:
      return unit.flags.append_range(library_flags(value, unit.directory));
    case Meaning::clang_flag:
      return unit.flags.push_back(option.value);
    default:
      return;
  }
}

/// The toolkit's headers are system headers however the command names them.
void add_toolkit_dirs(Unit& unit) {
  const std::string& toolkit = unit.toolkit.include_dir;
  if (toolkit.empty() || toolkit == "/usr/include") return;
  const auto in_toolkit = [&](const std::string& directory) { return is_within(directory, toolkit); };
  std::vector<std::string> named;
  std::ranges::copy_if(unit.include_dirs, std::back_inserter(named), in_toolkit);
  std::erase_if(unit.include_dirs, in_toolkit);
  named.push_back(toolkit);
  named.push_back(toolkit + "/cccl");
  for (const std::string& directory : named) {
    if (!llvm::is_contained(unit.system_include_dirs, directory))
      unit.system_include_dirs.push_back(directory);
  }
}

std::optional<Unit> translate_options(const std::vector<Option>& options, StringRef compiler, Unit unit,
                                      ToolkitFinder& toolkits) {
  const auto last = [&](Meaning meaning) {
    const auto found = std::ranges::find(options.rbegin(), options.rend(), meaning, &Option::meaning);
    return found == options.rend() ? StringRef() : StringRef(found->value);
  };
  const std::string name = program_name(compiler);
  const bool nvcc = name.starts_with("nvcc");
  const std::optional<Language> language = language_of(unit.file, last(Meaning::language), name);
  if (!language || (!nvcc && *language == Language::cxx && path::extension(unit.file) == ".cu"))
    return std::nullopt;
  unit.language = *language;

  std::optional<Toolkit> toolkit;
  if (unit.is_cuda() || nvcc) {
    const bool relative = path::has_parent_path(compiler) && path::is_relative(compiler);
    const std::string program = relative ? canonical_path(compiler, unit.directory) : compiler.str();
    toolkit = toolkits.find(last(Meaning::cuda_path), nvcc ? program : "");
    if (!toolkit) unit.error = ToolkitFinder::not_found;
  }
  unit.toolkit = toolkit.value_or(Toolkit{});
  if (unit.language == Language::cxx) unit.flags = library_flags(compiler, unit.directory);
  for (const Option& option : options) apply(option, unit);
  for (const std::string& directory :
       llvm::concat<std::string>(unit.include_dirs, unit.system_include_dirs)) {
    if (unit.toolkit.include_dir.empty())
      unit.toolkit = toolkits.in_include_dir(directory).value_or(Toolkit{});
  }
  add_toolkit_dirs(unit);

  if (unit.is_cuda()) {
    if (last(Meaning::relocatable) == "true") unit.macros.emplace_back("-D__CUDACC_RDC__");
    if (unit.architectures.empty()) unit.architectures.push_back(unit.toolkit.major >= 13 ? 750 : 520);
    llvm::sort(unit.architectures);
    unit.architectures.erase(llvm::unique(unit.architectures), unit.architectures.end());
  }
  return unit;
}

}  // namespace

std::optional<Unit> translate(const Command& command, ToolkitFinder& toolkits) {
  const llvm::ArrayRef<std::string> arguments = from_compiler(command.arguments);
  if (arguments.empty() || path::filename(command.file).starts_with("tmpxft_")) return std::nullopt;
  const std::string name = program_name(arguments.front());
  Syntax syntax = name.starts_with("nvcc") ? Syntax::nvcc : Syntax::gcc;
  if (name == "cl" || name == "clang-cl") syntax = Syntax::any_host;

  Unit unit{.file = command.file, .directory = command.directory};
  std::vector<Option> options;
  try {
    options = read_options(arguments.drop_front(), syntax, command.directory);
  } catch (const UsageError& error) {
    unit.error = error.what();
  }
  return translate_options(options, arguments.front(), std::move(unit), toolkits);
}

}  // namespace watchdog::lint
