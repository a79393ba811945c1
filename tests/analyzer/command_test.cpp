#include <gmock/gmock.h>
#include <llvm/TargetParser/Host.h>

#include "command/translate.hpp"
#include "support.hpp"

namespace watchdog::lint::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

class Translate : public testing::Test {
 protected:
  void SetUp() override {
    project.write("cuda/include/cuda_runtime_api.h", "#define CUDART_VERSION  12060\n");
    project.write("cuda/bin/nvcc", "");
  }

  std::optional<Unit> translate(const Strings& arguments, const std::string& file = "a.cu") {
    ToolkitFinder toolkits("");
    return lint::translate({project.path(), project.path(file), arguments}, toolkits);
  }

  Unit nvcc(Strings arguments, const std::string& file = "a.cu") {
    arguments.insert(arguments.begin(), project.path("cuda/bin/nvcc"));
    return translate(arguments, file).value();
  }

  Project project;
};

TEST_F(Translate, ReadsEverySpellingOfAnOption) {
  EXPECT_THAT(nvcc({"-DA", "-D", "B=1", "-D=C,E", "--define-macro=F=1\\,2", "--undefine-macro", "A"}).macros,
              ElementsAre("-DA", "-DB=1", "-DC", "-DE", "-DF=1,2", "-UA"));
  EXPECT_THAT(nvcc({"-Ia,b", "--include-path", "c"}).include_dirs,
              ElementsAre(project.path("a"), project.path("b"), project.path("c")));
  EXPECT_THAT(nvcc({"-isystem=a"}).system_include_dirs, Contains(project.path("a")));
  EXPECT_THAT(nvcc({"--pre-include", "config.h", "--std", "c++20"}).forced_includes, ElementsAre("config.h"));
  EXPECT_THAT(nvcc({"--std", "c++20"}).flags, ElementsAre("-std=gnu++20"));
  EXPECT_THAT(nvcc({"--default-stream=per-thread", "-dc"}).macros,
              ElementsAre("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1", "-D__CUDACC_RDC__"));
}

TEST_F(Translate, SkipsUnknownOptionsAndOtherToolsValues) {
  EXPECT_THAT(nvcc({"--from-the-future", "-Xptxas", "-DNOT_OURS", "-DA", "-I"}).macros, ElementsAre("-DA"));
}

TEST_F(Translate, FollowsLinksToTheToolkitsHeaders) {
  project.write("cuda/include/crt/host_defines.h", "");
  project.write("local/bin/nvcc", "");
  std::filesystem::create_directory(project.path("local/include"));
  std::filesystem::create_symlink(project.path("cuda/include/cuda_runtime_api.h"),
                                  project.path("local/include/cuda_runtime_api.h"));
  EXPECT_EQ(translate({project.path("local/bin/nvcc")}).value().toolkit.include_dir,
            project.path("cuda/include"));
}

TEST_F(Translate, NeedsNoModuleMap) {
  EXPECT_EQ(translate({"clang++", "@CMakeFiles/a.dir/a.cpp.o.modmap"}, "a.cpp").value().error, "");
}

TEST_F(Translate, FindsTheLibraryOfACompilerOutsideThePath) {
  for (const char* version : {"9.1.0", "15.2.0"})
    project.write("gcc/lib/gcc/" + llvm::sys::getDefaultTargetTriple() + "/" + version + "/crtbegin.o", "");
  for (const auto& [name, version] : {std::pair("g++", "/15.2.0"), std::pair("g++-9", "/9.1.0")}) {
    const std::string compiler = project.path("gcc/bin/") + name;
    project.write(compiler, "");
    std::filesystem::permissions(compiler, std::filesystem::perms::owner_all);
    EXPECT_THAT(nvcc({"-ccbin", compiler}).flags, ElementsAre(testing::EndsWith(version)));
  }
}

TEST_F(Translate, TakesNoLibraryFromMinGw) {
  project.write("gcc/lib/gcc/x86_64-w64-mingw32/12/crtbegin.o", "");
  const std::string compiler = project.path("gcc/bin/x86_64-w64-mingw32-g++");
  project.write(compiler, "");
  std::filesystem::permissions(compiler, std::filesystem::perms::owner_all);
  EXPECT_THAT(nvcc({"-ccbin", compiler}).flags, testing::IsEmpty());
}

TEST_F(Translate, ReadsHostCompilerOptions) {
  EXPECT_THAT(nvcc({"-Xcompiler=-fPIC,-DA", "-Xcompiler", "/EHsc /DB", "-Xcompiler", "-fopenmp"}).macros,
              ElementsAre("-DA", "-DB", "-D_OPENMP=201511"));
}

TEST_F(Translate, ReadsArchitectures) {
  const Unit unit = nvcc({"-gencode", "arch=compute_90a,code=sm_90a", "-arch=sm_70",
                          "--generate-code=arch=compute_200,code=[compute_200,sm_200]"});
  EXPECT_THAT(unit.architectures, ElementsAre(700, 900, 2000));
  EXPECT_THAT(unit.specific_architectures, ElementsAre(900));
  EXPECT_THAT(nvcc({}).architectures, ElementsAre(520));
  EXPECT_THAT(nvcc({"-arch=sm_0"}).architectures, ElementsAre(520));
  EXPECT_THAT(nvcc({"-arch=native"}).architectures, Contains(860));
}

TEST_F(Translate, ReadsOptionsFiles) {
  project.write("flags.rsp", "\xEF\xBB\xBF-I\"with space\"\r\n-DA\r\n");
  project.write("endless.rsp", "-optf endless.rsp");
  EXPECT_THAT(nvcc({"--options-file", "flags.rsp"}).include_dirs, ElementsAre(project.path("with space")));
  EXPECT_THAT(nvcc({"-optf=missing.rsp"}).error, HasSubstr("missing.rsp"));
  EXPECT_THAT(nvcc({"-optf=endless.rsp"}).error, HasSubstr("nested"));
}

TEST_F(Translate, TakesTheToolkitFromTheCompilerBehindALauncher) {
  const Unit unit = translate({"ccache", project.path("cuda/bin/nvcc"), "-Icuda/include"}).value();
  EXPECT_EQ(unit.toolkit.minor, 6U);
  EXPECT_THAT(unit.include_dirs, ElementsAre());
  EXPECT_THAT(unit.system_include_dirs,
              ElementsAre(project.path("cuda/include"), project.path("cuda/include/cccl")));
}

TEST_F(Translate, TellsTheLanguage) {
  EXPECT_EQ(nvcc({"-x", "cu"}, "a.cpp").language, Language::nvcc_cuda);
  EXPECT_EQ(nvcc({}, "a.cpp").language, Language::cxx);
  EXPECT_EQ(translate({"clang++-22", "-x", "cuda"})->language, Language::clang_cuda);
  EXPECT_EQ(translate({"cc"}, "a.c")->language, Language::c);
  EXPECT_FALSE(translate({"gfortran"}, "a.f90"));
  EXPECT_FALSE(translate({"gcc", "-E", "-x", "c++"})) << "a step of nvcc's own, as bear records it";
}

}  // namespace
}  // namespace watchdog::lint::test
