#include "project/disk_cache.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/xxhash.h>

#include "model/files.hpp"

namespace watchdog::lint {
namespace {

namespace fs = llvm::sys::fs;

constexpr std::size_t checksum_size = 32;
constexpr std::uint64_t size_cap = std::uint64_t{2} << 30;

std::string checksum(llvm::StringRef content) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(content));
  return llvm::formatv("{0:x-16}{1:x-16}", hash.high64, hash.low64);
}

std::string program_identity() {
  const auto program = llvm::MemoryBuffer::getFile(fs::getMainExecutable(nullptr, nullptr));
  return checksum(program ? (*program)->getBuffer() : "") + LLVM_VERSION_STRING;
}

}  // namespace

std::string digest(llvm::ArrayRef<std::string> parts) {
  return checksum(llvm::join(parts, llvm::StringRef("\0", 1)));
}

DiskCache::DiskCache(std::string directory) : directory_(std::move(directory)) {}

std::string DiskCache::path_of(const std::string& key) const {
  static const std::string program = program_identity();
  // LLVM prunes only files with this prefix.
  return directory_ + "/llvmcache-" + digest({program, key});
}

std::optional<DiskCache::Entry> DiskCache::read(const std::string& key) const {
  if (directory_.empty()) return std::nullopt;
  auto file = llvm::MemoryBuffer::getFile(path_of(key));
  if (!file) return std::nullopt;
  const llvm::StringRef whole = (*file)->getBuffer();
  const llvm::StringRef content = whole.substr(checksum_size);
  if (whole.take_front(checksum_size) != checksum(content)) return std::nullopt;
  return Entry{std::move(*file), content};
}

void DiskCache::write(const std::string& key, llvm::StringRef content) const {
  if (directory_.empty() || fs::create_directories(directory_)) return;
  std::ignore = replace_file(path_of(key), {checksum(content), content});
}

void DiskCache::prune() const {
  if (directory_.empty()) return;
  llvm::CachePruningPolicy policy;
  policy.Interval = std::chrono::minutes(1);
  policy.MaxSizeBytes = size_cap;
  llvm::pruneCache(directory_, policy);
}

}  // namespace watchdog::lint
