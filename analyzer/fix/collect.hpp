#pragma once

#include <llvm/ADT/MapVector.h>

#include <map>
#include <set>

#include "fix/idioms.hpp"
#include "launches/lower.hpp"

namespace watchdog::lint {

/// Gathers, during one pass, what --fix has to know.
class FixCollector {
 public:
  FixCollector(clang::Preprocessor& preprocessor, const PassContext& pass, LaunchFacts& facts)
      : preprocessor_(preprocessor), pass_(pass), facts_(facts) {}

  void add_site(int site, const Call& call, const clang::FunctionDecl& function,
                const clang::ParentMap& parents);
  /// `index` is that of the function in `LaunchFacts::functions`.
  void add_idioms(int index, const Flow& flow, const clang::FunctionDecl& function,
                  const clang::ParentMap& parents);

  /// Tells each site which idioms and macros it can use.
  void finish();

 private:
  struct OpenSite {
    int index;
    const clang::FunctionDecl* function;
    clang::SourceLocation location;
  };
  struct Candidate {
    IdiomUse use;
    Idiom idiom;
  };
  int file_of(const OpenSite& site);
  std::vector<clang::SourceLocation> list_macros();

  clang::Preprocessor& preprocessor_;
  const PassContext& pass_;
  LaunchFacts& facts_;
  std::vector<OpenSite> sites_;
  std::map<clang::FileID, int> files_;
  /// One use of each pattern for each file and return type, since a macro may return.
  std::map<std::tuple<clang::FileID, Idiom::Kind, std::string, std::string>, Candidate> candidates_;
  std::set<clang::SourceLocation> counted_;
};

}  // namespace watchdog::lint
