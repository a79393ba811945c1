#include "cache/snapshot.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/xxhash.h>
#include <sys/stat.h>

#include <array>
#include <ctime>

#include "model/paths.hpp"

namespace watchdog::lint {
namespace {

/// The coarsest clock of a file system in use. A file that is younger can change again and keep its times.
constexpr std::time_t clock_step_seconds = 2;

/// Unlike the time of the last write, the time of the last change cannot be set back.
std::uint64_t stamp_of(const struct stat& file) {
  if (std::max(file.st_ctim.tv_sec, file.st_mtim.tv_sec) + clock_step_seconds >= std::time(nullptr)) return 0;
  const std::array<std::int64_t, 6> parts{file.st_ctim.tv_sec, file.st_ctim.tv_nsec,
                                          file.st_mtim.tv_sec, file.st_mtim.tv_nsec,
                                          file.st_size,        static_cast<std::int64_t>(file.st_ino)};
  return llvm::xxh3_64bits(pack(parts));
}

}  // namespace

Snapshot::Snapshot(const Buffers& unsaved) {
  for (const auto& [path, content] : unsaved) add_buffer(path, content);
}

void Snapshot::add_buffer(const std::string& path, const std::string& content) {
  if (const auto saved = llvm::MemoryBuffer::getFile(path); saved && (*saved)->getBuffer() == content) return;
  File& file = look_up(path);
  if (file.status.kind != FileKind::file) file.status.id = {0, ++unwritten_files_};
  file.status = {FileKind::file, file.status.id, content.size(), true};
  file.stamp = 0;
  file.text = llvm::MemoryBuffer::getMemBufferCopy(content);
  unsaved_[file.status.id] = &file;
}

void Snapshot::edit(const std::string& path, const std::string& content) {
  const Status old = status(path);
  unsaved_.erase(old.id);
  for (auto& entry : llvm::make_early_inc_range(files_)) {
    if (entry.second.status.id == old.id) files_.erase(entry.first());
  }
  add_buffer(path, content);
}

Snapshot::File& Snapshot::look_up(llvm::StringRef path) {
  std::unique_lock lock(mutex_);
  auto& entry = *files_.try_emplace(path).first;
  lock.unlock();
  entry.second.examining.run([&] { examine(entry.getKeyData(), entry.second); });
  return entry.second;
}

void Snapshot::examine(const char* path, File& file) const {
  struct stat found{};
  if (::stat(path, &found) != 0) return;
  const llvm::sys::fs::UniqueID id(found.st_dev, found.st_ino);
  if (const auto buffer = unsaved_.find(id); buffer != unsaved_.end()) {
    file.status = buffer->second->status;
    file.text = llvm::MemoryBuffer::getMemBuffer(*buffer->second->text);
  } else if (S_ISDIR(found.st_mode)) {
    file.status = {FileKind::folder, id};
  } else if (S_ISREG(found.st_mode)) {
    file.status = {FileKind::file, id, static_cast<std::uint64_t>(found.st_size)};
    file.stamp = stamp_of(found);
    file.changed = found.st_ctim.tv_sec;
  }
}

llvm::ErrorOr<llvm::StringRef> Snapshot::read(llvm::StringRef path) {
  File& file = look_up(path);
  if (file.status.kind == FileKind::missing) return std::errc::no_such_file_or_directory;
  if (file.status.kind == FileKind::folder) return std::errc::is_a_directory;
  if (file.status.size > max_file_size) return std::errc::file_too_large;
  file.reading.run([&] {
    if (file.text) return;
    auto text = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/true,
                                            /*IsVolatile=*/true);
    file.error = text.getError();
    if (text && (*text)->getBufferSize() != file.status.size)
      file.error = std::make_error_code(std::errc::text_file_busy);
    if (!file.error) file.text = std::move(*text);
  });
  if (file.error) return file.error;
  return file.text->getBuffer();
}

llvm::StringRef Snapshot::text(llvm::StringRef path) {
  const llvm::ErrorOr<llvm::StringRef> found = read(path);
  return found ? *found : "";
}

std::uint64_t Snapshot::hash(llvm::StringRef path) {
  File& file = look_up(path);
  file.hashing.run([&] {
    const llvm::ErrorOr<llvm::StringRef> found = read(path);
    file.hash = found ? llvm::xxh3_64bits(*found) + llvm::xxh3_64bits(canonical_path(path)) : 1;
  });
  return file.hash;
}

Input Snapshot::describe(llvm::StringRef path, bool with_text) {
  const File& file = look_up(path);
  if (!with_text || file.status.kind != FileKind::file) return {path.str(), file.status.kind};
  return {path.str(), FileKind::file, hash(path), read(path) ? file.stamp : 0};
}

Inputs Snapshot::describe_all() {
  constexpr std::uint64_t hash_of_no_text = 2;
  auto entries = llvm::to_vector(llvm::make_pointer_range(files_));
  // What changed last is the likeliest to change next, and a check stops at the first difference.
  std::ranges::sort(entries, std::greater(), [](const auto* entry) { return entry->second.changed; });
  Inputs inputs;
  for (const auto& [path, file] : llvm::make_pointee_range(entries))
    inputs.push_back(file.stamp != 0 ? Input{path.str(), FileKind::file, hash_of_no_text, file.stamp}
                                     : describe(path, true));
  return inputs;
}

bool Snapshot::agrees_with(const Inputs& inputs) {
  return llvm::all_of(inputs, [&](const Input& input) {
    const File& file = look_up(input.path);
    if (file.status.kind != input.kind) return false;
    return input.hash == 0 || (input.stamp != 0 && input.stamp == file.stamp) ||
           input.hash == hash(input.path);
  });
}

}  // namespace watchdog::lint
