#include "lsp/workspace.hpp"

#include <llvm/Support/FileSystem.h>

#include "command/database.hpp"
#include "model/paths.hpp"
#include "model/usage_error.hpp"
#include "report/baseline.hpp"

namespace watchdog::lint {
namespace {

/// Editors tell no server that a build was configured, so the files are looked at this often.
constexpr std::chrono::seconds poll_interval(1);

}  // namespace

Workspace::Workspace(Request request, Resources resources, Callbacks callbacks)
    : request_(std::move(request)), resources_(std::move(resources)), callbacks_(std::move(callbacks)) {}

Workspace::~Workspace() {
  {
    const std::scoped_lock lock(mutex_);
    is_closing_ = true;
    invalidate();
  }
  worker_.join();
}

void Workspace::invalidate() {
  ++generation_;
  reports_.clear();
  changed_.notify_one();
}

void Workspace::update(const Uri& uri, std::int64_t version, std::string text) {
  const std::scoped_lock lock(mutex_);
  invalidate();
  documents_[canonical_path(uri.file())] = {uri, version, std::move(text), generation_};
}

void Workspace::close(const Uri& uri) {
  const std::scoped_lock lock(mutex_);
  invalidate();
  documents_.erase(canonical_path(uri.file()));
  callbacks_.publish(uri, std::nullopt, {});
}

void Workspace::refresh() {
  const std::scoped_lock lock(mutex_);
  invalidate();
}

void Workspace::ask(const Uri& uri, bool explains, Question question) {
  const std::scoped_lock lock(mutex_);
  questions_.push_back({canonical_path(uri.file()), explains, generation_, std::move(question)});
  changed_.notify_one();
}

std::string Workspace::configuration_of(const std::string& file) const {
  std::vector<std::string> paths{request_.database, find_database(file).value_or("")};
  try {
    const Settings settings = callbacks_.settings_for(file);
    llvm::append_values(paths, settings.database, settings.baseline,
                        settings.folder + "/.watchdog-guard.yaml");
  } catch (const UsageError& error) {
    return error.what();
  }
  for (std::string& path : paths) {
    llvm::sys::fs::file_status status;
    if (!path.empty() && !llvm::sys::fs::status(database_file(path), status))
      path += std::to_string(status.getLastModificationTime().time_since_epoch().count());
  }
  return digest(paths);
}

Report Workspace::analyse_file(const Task& task, const Buffers& unsaved) {
  Request request = request_;
  request.paths = {task.file};
  request.unsaved = unsaved;
  request.one_includer = true;
  Resources resources = resources_;
  resources.is_cancelled = [&] { return generation_ != task.generation; };
  try {
    Settings settings = callbacks_.settings_for(task.file);
    settings.explain = task.explains;
    Report report = task.is_edited_last ? reanalysis_.analyse(request, settings, resources)
                                        : analyse(request, settings, resources);
    if (!settings.baseline.empty()) drop_baselined(settings.baseline, report.findings, unsaved);
    return report;
  } catch (const UsageError& error) {
    return {.files = {{task.file, Status::failed, {{{}, error.what()}}}}};
  }
}

std::optional<Workspace::Task> Workspace::next_task() {
  if (!questions_.empty()) {
    Task task = std::move(questions_.front());
    questions_.pop_front();
    return task;
  }
  // The document that was edited last is the one that the user looks at.
  std::optional<Task> task;
  unsigned latest = 0;
  for (const auto& [file, document] : documents_) {
    if (document.published == generation_ || document.edited < latest) continue;
    latest = document.edited;
    task = Task{file, false, generation_};
  }
  const auto is_later = [&](const auto& entry) { return entry.second.edited > latest; };
  if (task) task->is_edited_last = llvm::none_of(documents_, is_later);
  return task;
}

void Workspace::perform(Task task, std::unique_lock<std::mutex>& lock) {
  const auto is_current = [&] { return task.generation == generation_ && documents_.contains(task.file); };
  const std::pair key(task.file, task.explains);
  Buffers unsaved;
  for (const auto& [file, document] : documents_) unsaved[file] = document.text;
  if (is_current() && !reports_.contains(key)) {
    if (std::string& known = documents_[task.file].configuration; known.empty())
      known = configuration_of(task.file);
    lock.unlock();
    Report report = analyse_file(task, unsaved);
    lock.lock();
    if (is_current()) reports_[key] = std::move(report);
  }
  if (!is_current()) {
    if (task.question) task.question(nullptr);
    return;
  }
  Document& document = documents_[task.file];
  View view(reports_[key], document.uri, task.file, unsaved);
  if (task.question) return task.question(&view);
  document.published = task.generation;
  callbacks_.publish(document.uri, document.version, view.diagnostics());
}

void Workspace::work() {
  std::unique_lock lock(mutex_);
  while (!is_closing_) {
    if (std::optional<Task> task = next_task()) {
      perform(std::move(*task), lock);
    } else if (changed_.wait_for(lock, poll_interval) == std::cv_status::timeout) {
      for (auto& [file, document] : documents_) {
        const std::string now = configuration_of(file);
        if (std::exchange(document.configuration, now) != now) invalidate();
      }
    }
  }
}

}  // namespace watchdog::lint
