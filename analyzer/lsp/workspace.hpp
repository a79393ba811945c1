#pragma once

#include <llvm/Support/LSP/Protocol.h>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <thread>

#include "lsp/view.hpp"
#include "project/analysis.hpp"

namespace watchdog::lint {

/// An editor's open documents, and the thread that keeps their reports current. Any change drops the work
/// that is under way, since a verdict may rest on any file.
class Workspace {
 public:
  using Uri = llvm::lsp::URIForFile;
  struct Callbacks {
    std::function<Settings(const std::string&)> settings_for;
    /// A closed document has no version.
    std::function<void(const Uri&, std::optional<std::int64_t> version, llvm::json::Array diagnostics)>
        publish;
  };
  Workspace(Request request, Resources resources, Callbacks callbacks);
  ~Workspace();

  void update(const Uri& uri, std::int64_t version, std::string text);
  void close(const Uri& uri);
  /// Files may have changed on disk.
  void refresh();

  /// Is given null if the document is not open, or has changed since the question was asked.
  using Question = std::move_only_function<void(View*)>;
  /// `explains` asks for sites with their reasons, which take a parse of their own.
  void ask(const Uri& uri, bool explains, Question question);

 private:
  struct Document {
    Uri uri;
    std::int64_t version = 0;
    std::string text;
    /// The generation at which it was last edited, and that which its diagnostics show.
    unsigned edited = 0;
    unsigned published = 0;
    /// Of its settings, baseline and database.
    std::string configuration;
  };
  struct Task {
    std::string file;
    bool explains = false;
    unsigned generation = 0;
    /// Without one, the task is to publish diagnostics.
    Question question;
    bool is_edited_last = false;
  };

  void invalidate();
  void work();
  std::optional<Task> next_task();
  void perform(Task task, std::unique_lock<std::mutex>& lock);
  Report analyse_file(const Task& task, const Buffers& unsaved);
  std::string configuration_of(const std::string& file) const;

  const Request request_;
  const Resources resources_;
  const Callbacks callbacks_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::string, Document> documents_;
  std::deque<Task> questions_;
  /// By file and whether they explain. All are of the current generation.
  std::map<std::pair<std::string, bool>, Report> reports_;
  /// For the document that was edited last. Only the worker uses it.
  Reanalysis reanalysis_;
  std::atomic<unsigned> generation_ = 1;
  bool is_closing_ = false;
  std::thread worker_{[this] { work(); }};
};

}  // namespace watchdog::lint
