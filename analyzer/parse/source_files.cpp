#include "parse/source_files.hpp"

#include "parse/source_repair.hpp"

namespace watchdog::lint {
namespace {

namespace fs = llvm::sys::fs;
namespace vfs = llvm::vfs;

using Buffer = llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>;

class File : public vfs::File {
 public:
  File(vfs::Status status, std::function<Buffer(const std::string&)> read)
      : status_(std::move(status)), read_(std::move(read)) {}

  llvm::ErrorOr<vfs::Status> status() override { return status_; }
  std::error_code close() override { return {}; }
  Buffer getBuffer(const llvm::Twine& name, int64_t /*size*/, bool /*terminated*/,
                   bool /*is_volatile*/) override {
    return read_(name.str());
  }

 private:
  vfs::Status status_;
  std::function<Buffer(const std::string&)> read_;
};

/// LLVM's InMemoryFileSystem is not used, since it would hash all of a precompiled header for each pass.
class SourceFiles : public vfs::ProxyFileSystem {
 public:
  SourceFiles(Trace& trace, llvm::StringMap<llvm::StringRef> memory, const Amendments& amendments)
      : ProxyFileSystem(vfs::getRealFileSystem()),
        trace_(trace),
        memory_(std::move(memory)),
        amendments_(amendments) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine& path) override {
    const Snapshot::Status found = look_up(absolute(path));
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
    return std::make_unique<File>(*found, std::bind_front(&SourceFiles::read, this, absolute(path)));
  }

 private:
  std::string absolute(const llvm::Twine& path) const {
    llvm::SmallString<256> whole;
    path.toVector(whole);
    std::ignore = makeAbsolute(whole);
    return std::string(whole);
  }

  const llvm::StringRef* in_memory(llvm::StringRef path) const {
    const auto [folder, name] = path.rsplit('/');
    const auto found = folder == memory_dir ? memory_.find(name) : memory_.end();
    return found == memory_.end() ? nullptr : &found->second;
  }

  Snapshot::Status look_up(const std::string& path) {
    const llvm::StringRef* text = in_memory(path);
    if (!text && path != memory_dir) return trace_.status(path);
    const fs::UniqueID id(std::numeric_limits<std::uint64_t>::max(), llvm::hash_value(path));
    return {text ? FileKind::file : FileKind::folder, id, text ? text->size() : 0};
  }

  Buffer read(const std::string& path, const std::string& name) {
    if (const llvm::StringRef* text = in_memory(path)) return llvm::MemoryBuffer::getMemBuffer(*text, name);
    const llvm::ErrorOr<llvm::StringRef> text = trace_.read(path);
    if (!text) return text.getError();
    const std::optional<std::string> repaired = repair_source(*text);
    const std::optional<std::string> amended =
        amendments_.apply(trace_.status(path).id, repaired ? *repaired : *text);
    if (amended || repaired)
      return llvm::MemoryBuffer::getMemBufferCopy(amended ? *amended : *repaired, name);
    return llvm::MemoryBuffer::getMemBuffer(*text, name);
  }

  Trace& trace_;
  llvm::StringMap<llvm::StringRef> memory_;
  const Amendments& amendments_;
};

}  // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem> source_files(Trace& trace, llvm::StringMap<llvm::StringRef> memory,
                                                       const Amendments& amendments) {
  return llvm::makeIntrusiveRefCnt<SourceFiles>(trace, std::move(memory), amendments);
}

}  // namespace watchdog::lint
