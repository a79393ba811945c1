#include "command/options.hpp"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/StringSaver.h>

#include <optional>

#include "model/files.hpp"
#include "model/paths.hpp"
#include "model/usage_error.hpp"

namespace watchdog::lint {
namespace {

using llvm::StringRef;
using enum Meaning;

enum Form {
  /// No value of its own: -G.
  flag,
  /// The value follows '=' or is the next argument: -std=c++17, -std c++17.
  separate,
  /// It may also follow the name directly: -Idir.
  joined,
  /// Every argument that starts so, taken whole: -march=native.
  prefix,
};

struct Spelling {
  StringRef name;
  StringRef long_name;
  Form form;
  Meaning meaning;
  /// For a flag, the value that it stands for.
  StringRef value = {};
};

constexpr Spelling nvcc_spellings[] = {
    {"-D", "--define-macro", joined, define},
    {"-U", "--undefine-macro", joined, undefine},
    {"-I", "--include-path", joined, include_dir},
    {"-isystem", "--system-include", joined, system_include_dir},
    {"-include", "--pre-include", separate, forced_include},
    {"-std", "--std", separate, standard},
    {"-x", "--x", separate, language},
    {"-o", "--output-file", separate, output},
    {"-arch", "--gpu-architecture", separate, architecture},
    {"-gencode", "--generate-code", separate, generate_code},
    {"-rdc", "--relocatable-device-code", separate, relocatable},
    {"-dc", "--device-c", flag, relocatable, "true"},
    {"-default-stream", "--default-stream", separate, default_stream},
    {"-ccbin", "--compiler-bindir", separate, host_compiler},
    {"-Xcompiler", "--compiler-options", separate, host_options},
    {"-optf", "--options-file", separate, options_file},
    {"-extended-lambda", "--extended-lambda", flag, define, "__CUDACC_EXTENDED_LAMBDA__"},
    {"-expt-extended-lambda", "--expt-extended-lambda", flag, define, "__CUDACC_EXTENDED_LAMBDA__"},
    {"-expt-relaxed-constexpr", "--expt-relaxed-constexpr", flag, define, "__CUDACC_RELAXED_CONSTEXPR__"},
    {"-G", "--device-debug", flag, define, "__CUDACC_DEBUG__"},
    {"-ewp", "--extensible-whole-program", flag, define, "__CUDACC_EWP__"},
    {"-noeh", "--no-exceptions", flag, clang_flag, "-fno-exceptions"},
    // The values of these look like options.
    {"-Xptxas", "--ptxas-options", separate, ignored},
    {"-Xlinker", "--linker-options", separate, ignored},
    {"-Xnvlink", "--nvlink-options", separate, ignored},
    {"-Xarchive", "--archive-options", separate, ignored},
    {"-Xfatbin", "--fatbin-options", separate, ignored},
    {"-Xcudafe", "--cudafe-options", separate, ignored},
    {"-Xcicc", "--cicc-options", separate, ignored},
    {"-run-args", "--run-args", separate, ignored},
};

constexpr Spelling gcc_spellings[] = {
    {"-D", "", joined, define},
    {"-U", "", joined, undefine},
    {"-I", "", joined, include_dir},
    {"-iquote", "", joined, include_dir},
    {"-isystem", "", joined, system_include_dir},
    {"-idirafter", "", joined, system_include_dir},
    {"-include", "--include", separate, forced_include},
    {"-imacros", "", separate, forced_include},
    {"-std", "--std", separate, standard},
    {"-x", "", joined, language},
    {"-o", "", separate, output},
    {"--cuda-gpu-arch", "--offload-arch", separate, architecture},
    {"--cuda-path", "", separate, cuda_path},
    {"-fgpu-rdc", "-fcuda-rdc", flag, relocatable, "true"},
    {"-fgpu-default-stream", "", separate, default_stream},
    {"-fopenmp", "", flag, define, "_OPENMP=201511"},
    {"-fno-exceptions", "", prefix, clang_flag},
    {"-fexceptions", "", prefix, clang_flag},
    {"-fno-rtti", "", prefix, clang_flag},
    {"-fsigned-char", "-funsigned-char", prefix, clang_flag},
    {"-fms-extensions", "-fdeclspec", prefix, clang_flag},
    {"-fchar8_t", "-fno-char8_t", prefix, clang_flag},
    {"-mavx", "-msse", prefix, clang_flag},
    {"-mfma", "-mf16c", prefix, clang_flag},
    {"-march=native", "-march=x86-64", prefix, clang_flag},
    {"--sysroot=", "--gcc-toolchain=", prefix, clang_flag},
    {"-Xlinker", "-Xassembler", separate, ignored},
    {"-Xcuda-ptxas", "-mllvm", separate, ignored},
};

constexpr Spelling msvc_spellings[] = {
    {"/D", "", joined, define},
    {"/U", "", joined, undefine},
    {"/I", "", joined, include_dir},
    {"/external:I", "-external:I", joined, system_include_dir},
    {"/FI", "-FI", joined, forced_include},
    {"/std:", "-std:", joined, standard},
    {"/Fo", "-Fo", joined, output},
    {"/openmp", "-openmp", flag, define, "_OPENMP=200203"},
};

constexpr unsigned max_file_nesting = 16;

std::vector<std::string> split_words(StringRef text) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(text, saver, words);
  return {words.begin(), words.end()};
}

/// nvcc splits values at commas, except those escaped or inside quotes.
std::vector<std::string> split_list(StringRef text) {
  std::vector<std::string> items(1);
  bool quoted = false;
  for (; !text.empty(); text = text.drop_front()) {
    if (text.front() == '"') quoted = !quoted;
    if (text.front() == ',' && !quoted) {
      items.emplace_back();
      continue;
    }
    if (text.starts_with("\\,")) text = text.drop_front();
    items.back() += text.front();
  }
  std::erase(items, "");
  return items;
}

bool takes_list(Meaning meaning) {
  return llvm::is_contained(
      {define, undefine, include_dir, system_include_dir, forced_include, host_options, options_file},
      meaning);
}

/// The value of the option at the front of `arguments`, if it is spelled so. Drops the value's argument.
std::optional<StringRef> match(const Spelling& spelling, llvm::ArrayRef<std::string>& arguments) {
  for (const StringRef name : {spelling.name, spelling.long_name}) {
    StringRef rest = arguments.front();
    if (name.empty() || !rest.consume_front(name)) continue;
    if (spelling.form == prefix) return arguments.front();
    if (spelling.form == flag) {
      if (rest.empty()) return spelling.value;
    } else if (rest.empty()) {
      if (arguments.size() == 1) return std::nullopt;
      arguments = arguments.drop_front();
      return arguments.front();
    } else if (rest.consume_front("=") || spelling.form == joined) {
      return rest;
    }
  }
  return std::nullopt;
}

class Reader {
 public:
  explicit Reader(StringRef directory) : directory_(directory) {}

  void read(llvm::ArrayRef<std::string> arguments, Syntax syntax, unsigned depth) {
    for (; !arguments.empty(); arguments = arguments.drop_front()) {
      if (StringRef file = arguments.front(); file.consume_front("@")) {
        // CMake writes a map of C++ modules only as it builds.
        if (!file.ends_with(".modmap")) add(options_file, file, syntax, depth);
        continue;
      }
      if (syntax == Syntax::nvcc && read_one(nvcc_spellings, arguments, syntax, depth)) continue;
      // nvcc can forward what it does not know to the host compiler.
      if (read_one(gcc_spellings, arguments, Syntax::gcc, depth)) continue;
      if (syntax == Syntax::any_host) read_one(msvc_spellings, arguments, syntax, depth);
    }
  }

  std::vector<Option> options;
  /// What -Xcompiler hands to the host compiler.
  std::vector<std::string> host_words;

 private:
  bool read_one(llvm::ArrayRef<Spelling> table, llvm::ArrayRef<std::string>& arguments, Syntax syntax,
                unsigned depth) {
    for (const Spelling& spelling : table) {
      const std::optional<StringRef> value = match(spelling, arguments);
      if (!value) continue;
      if (syntax == Syntax::nvcc && takes_list(spelling.meaning)) {
        for (const std::string& item : split_list(*value)) add(spelling.meaning, item, syntax, depth);
      } else {
        add(spelling.meaning, *value, syntax, depth);
      }
      return true;
    }
    return false;
  }

  void add(Meaning meaning, StringRef value, Syntax syntax, unsigned depth) {
    if (meaning == host_options) {
      // "-Xcompiler -include,config.h" hands over an option and its value as two items.
      if (value.size() > 1 && value.starts_with("\"") && value.ends_with("\"")) value = value.trim('"');
      for (std::string& word : split_words(value)) host_words.push_back(std::move(word));
    } else if (meaning == options_file) {
      read(split_words(read_file(value, depth)), syntax, depth + 1);
    } else if (meaning != ignored) {
      options.push_back({meaning, value.str()});
    }
  }

  std::string read_file(StringRef name, unsigned depth) const {
    const std::string path = canonical_path(name, directory_);
    if (depth == max_file_nesting)
      throw UsageError("options file '" + path + "' is nested more than 16 deep");
    return read_text(path);
  }

  StringRef directory_;
};

}  // namespace

std::vector<Option> read_options(llvm::ArrayRef<std::string> arguments, Syntax syntax, StringRef directory) {
  Reader reader(directory);
  reader.read(arguments, syntax, 0);
  reader.read(reader.host_words, Syntax::any_host, 0);
  return std::move(reader.options);
}

}  // namespace watchdog::lint
