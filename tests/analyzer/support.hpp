// Runs the real watchdog-lint on files that a test writes.
#pragma once

#include <llvm/Support/JSON.h>

#include <filesystem>
#include <string>
#include <vector>

namespace watchdog::lint::test {

using Strings = std::vector<std::string>;

struct Output {
  int exit_code = 0;
  std::string out;
  std::string err;

  /// The entries of a list in the JSON on standard output: "findings", "files" or "sites".
  std::vector<llvm::json::Object> list(llvm::StringRef key) const;
  /// Each as "name.cu:12 unbounded-loop".
  Strings findings() const;
  /// Each as "name.cu ok".
  Strings files() const;
};

std::string text_of(const llvm::json::Object& entry, llvm::StringRef key);
std::string read_file(const std::filesystem::path& path);

/// A folder that lasts as long as this object.
class Project {
 public:
  Project();
  ~Project();
  Project(const Project&) = delete;
  Project& operator=(const Project&) = delete;

  std::string path(const std::string& name = "") const;
  void write(const std::string& name, const std::string& content) const;
  std::string read(const std::string& name) const;

  /// Writes build/compile_commands.json. Each command runs in the project's folder and ends with its file.
  void write_database(const std::vector<Strings>& commands) const;

  /// Runs a program in the project's folder.
  Output run(const Strings& command) const;
  Output lint(const Strings& arguments) const;
  /// With --format json --explain.
  Output lint_json(const Strings& arguments) const;

 private:
  std::filesystem::path root_;
};

}  // namespace watchdog::lint::test
