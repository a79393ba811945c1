#include "parse/source_files.hpp"

#include "parse/source_repair.hpp"

namespace watchdog::lint {
namespace {

namespace fs = llvm::sys::fs;
namespace vfs = llvm::vfs;

class SourceFile : public vfs::File {
 public:
  SourceFile(Trace& trace, std::string path, vfs::Status status)
      : trace_(trace), path_(std::move(path)), status_(std::move(status)) {}

  llvm::ErrorOr<vfs::Status> status() override { return status_; }
  std::error_code close() override { return {}; }

  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name, int64_t /*size*/,
                                                               bool /*terminated*/,
                                                               bool /*is_volatile*/) override {
    const llvm::ErrorOr<llvm::StringRef> text = trace_.read(path_);
    if (!text) return text.getError();
    if (const std::optional<std::string> repaired = repair_source(*text))
      return llvm::MemoryBuffer::getMemBufferCopy(*repaired, name);
    return llvm::MemoryBuffer::getMemBuffer(*text, name.str());
  }

 private:
  Trace& trace_;
  std::string path_;
  vfs::Status status_;
};

class SourceFiles : public vfs::ProxyFileSystem {
 public:
  explicit SourceFiles(Trace& trace) : ProxyFileSystem(vfs::getRealFileSystem()), trace_(trace) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine& path) override {
    const Snapshot::Status found = trace_.status(absolute(path));
    if (found.kind == FileKind::missing) return std::errc::no_such_file_or_directory;
    const auto type =
        found.kind == FileKind::folder ? fs::file_type::directory_file : fs::file_type::regular_file;
    // With no times, a precompiled header holds for as long as the text does.
    return vfs::Status(path, found.id, {}, 0, 0, found.size, type, fs::all_all);
  }

  bool exists(const llvm::Twine& path) override { return static_cast<bool>(status(path)); }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& path) override {
    const llvm::ErrorOr<vfs::Status> found = status(path);
    if (!found) return found.getError();
    return std::make_unique<SourceFile>(trace_, absolute(path), *found);
  }

 private:
  std::string absolute(const llvm::Twine& path) const {
    llvm::SmallString<256> whole;
    path.toVector(whole);
    std::ignore = makeAbsolute(whole);
    return std::string(whole);
  }

  Trace& trace_;
};

}  // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem> source_files(Trace& trace) {
  return llvm::makeIntrusiveRefCnt<SourceFiles>(trace);
}

}  // namespace watchdog::lint
