#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/ErrorOr.h>
#include <llvm/Support/FileSystem/UniqueID.h>
#include <llvm/Support/MemoryBuffer.h>

#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "cache/archive.hpp"

namespace watchdog::lint {

/// The text of files that an editor has not saved, by path.
using Buffers = std::map<std::string, std::string>;

enum class FileKind : std::uint8_t { missing, folder, file };

/// What was at a path when a result was made from it.
struct Input {
  std::string path;
  FileKind kind = FileKind::missing;
  /// Of the text and the real path, or 0 if only the kind was asked for.
  std::uint64_t hash = 0;
  /// Changes whenever the file does, and spares reading it. 0 if the file was too young for that.
  std::uint64_t stamp = 0;
};
WATCHDOG_MEMBERS(Input, path, kind, hash, stamp)
using Inputs = std::vector<Input>;

/// The files as one run sees them. Each path is looked at once and read once, so what is recorded of a file
/// is what was parsed, even if it changes meanwhile. Paths are absolute. Thread-safe.
class Snapshot {
 public:
  static constexpr std::uint64_t max_file_size = std::uint64_t{64} << 20;

  explicit Snapshot(const Buffers& unsaved = {});

  struct Status {
    FileKind kind = FileKind::missing;
    llvm::sys::fs::UniqueID id{0, 0};
    std::uint64_t size = 0;
    bool is_unsaved = false;
  };
  Status status(llvm::StringRef path) { return look_up(path).status; }

  /// The text is followed by a NUL, and lasts until `edit` replaces it.
  llvm::ErrorOr<llvm::StringRef> read(llvm::StringRef path);
  /// Empty if the file cannot be read.
  llvm::StringRef text(llvm::StringRef path);

  Input describe(llvm::StringRef path, bool with_text);
  bool agrees_with(const Inputs& inputs);

  /// Every path that was looked at, in a form that is quick to check but that new times alone can outdate.
  /// No other thread may be at work.
  Inputs describe_all();

  /// Gives a file, under all its names, the text that an editor now has. No other thread may be at work.
  void edit(const std::string& path, const std::string& content);

 private:
  /// Unlike `std::call_once`, this makes no system call unless another thread waits.
  class Once {
   public:
    void run(llvm::function_ref<void()> work) {
      const std::scoped_lock lock(mutex_);
      if (!std::exchange(is_done_, true)) work();
    }

   private:
    std::mutex mutex_;
    bool is_done_ = false;
  };
  struct File {
    Once examining;
    Status status;
    std::uint64_t stamp = 0;
    std::time_t changed = 0;
    Once reading;
    std::unique_ptr<llvm::MemoryBuffer> text;
    std::error_code error;
    Once hashing;
    std::uint64_t hash = 0;
  };
  void add_buffer(const std::string& path, const std::string& content);
  File& look_up(llvm::StringRef path);
  void examine(const char* path, File& file) const;
  std::uint64_t hash(llvm::StringRef path);

  std::mutex mutex_;
  llvm::StringMap<File> files_;
  std::map<llvm::sys::fs::UniqueID, const File*> unsaved_;
  std::uint64_t unwritten_files_ = 0;
};

}  // namespace watchdog::lint
