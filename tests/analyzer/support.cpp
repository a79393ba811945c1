#include "support.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Program.h>

#include <fstream>
#include <sstream>

namespace watchdog::lint::test {

namespace fs = std::filesystem;

std::string text_of(const llvm::json::Object& entry, llvm::StringRef key) {
  return entry.getString(key).value_or("").str();
}

std::string read_file(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

std::vector<llvm::json::Object> Output::list(llvm::StringRef key) const {
  const auto report = llvm::expectedToOptional(llvm::json::parse(out));
  const llvm::json::Array* entries = report ? report->getAsObject()->getArray(key) : nullptr;
  if (!entries) throw std::runtime_error("no '" + key.str() + "' in the output: " + out + err);
  std::vector<llvm::json::Object> objects;
  for (const llvm::json::Value& entry : *entries) objects.push_back(*entry.getAsObject());
  return objects;
}

Strings Output::findings() const {
  Strings lines;
  for (const llvm::json::Object& finding : list("findings")) {
    lines.push_back(llvm::formatv("{0}:{1} {2}", fs::path(text_of(finding, "file")).filename().string(),
                                  *finding.getInteger("line"),
                                  text_of(finding, "rule").substr(sizeof "watchdog")));
  }
  return lines;
}

Strings Output::files() const {
  Strings lines;
  for (const llvm::json::Object& file : list("files"))
    lines.push_back(fs::path(text_of(file, "file")).filename().string() + " " + text_of(file, "status"));
  return lines;
}

Project::Project() {
  llvm::SmallString<128> folder;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("watchdog-test", folder))
    throw std::system_error(error);
  root_ = fs::canonical(std::string(folder)) / "project";
  fs::create_directory(root_);
}

Project::~Project() {
  std::error_code ignored;
  fs::remove_all(root_.parent_path(), ignored);
}

std::string Project::path(const std::string& name) const { return name.empty() ? root_ : root_ / name; }

void Project::write(const std::string& name, const std::string& content) const {
  fs::create_directories((root_ / name).parent_path());
  std::ofstream(root_ / name, std::ios::binary) << content;
}

std::string Project::read(const std::string& name) const { return read_file(root_ / name); }

void Project::write_database(const std::vector<Strings>& commands) const {
  llvm::json::Array entries;
  for (const Strings& command : commands)
    entries.push_back(
        llvm::json::Object{{"directory", path()}, {"file", command.back()}, {"arguments", command}});
  write("build/compile_commands.json", llvm::formatv("{0}", llvm::json::Value(std::move(entries))));
}

Output Project::run(const Strings& command) const {
  const std::string folder = path();
  const std::string out = root_.parent_path() / "out";
  const std::string err = root_.parent_path() / "err";
  fs::remove(out);
  fs::remove(err);
  std::vector<llvm::StringRef> arguments{"env", "-C", folder, "XDG_CACHE_HOME=" CACHE_DIR};
  arguments.insert(arguments.end(), command.begin(), command.end());
  const int exit_code =
      llvm::sys::ExecuteAndWait("/usr/bin/env", arguments, std::nullopt, {{""}, {out}, {err}});
  return {exit_code, read_file(out), read_file(err)};
}

Output Project::lint(const Strings& arguments) const {
  Strings command{WATCHDOG_LINT};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return run(command);
}

Output Project::lint_json(const Strings& arguments) const {
  Strings all{"--format", "json", "--explain"};
  all.insert(all.end(), arguments.begin(), arguments.end());
  return lint(all);
}

}  // namespace watchdog::lint::test
