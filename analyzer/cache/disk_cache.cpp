#include "cache/disk_cache.hpp"

#include <clang/Basic/Version.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/xxhash.h>
#include <z3.h>

#include "model/files.hpp"

namespace watchdog::lint {
namespace {

namespace fs = llvm::sys::fs;

constexpr std::size_t checksum_size = 32;

std::string checksum(llvm::StringRef content) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(content));
  return llvm::formatv("{0:x-16}{1:x-16}", hash.high64, hash.low64);
}

/// What shapes every entry: this program, its Clang and Z3, and the variables from which Clang takes include
/// paths.
std::string program_identity() {
  const auto program = llvm::MemoryBuffer::getFile(fs::getMainExecutable(nullptr, nullptr));
  std::vector<std::string> parts{checksum(program ? (*program)->getBuffer() : ""),
                                 clang::getClangFullVersion(), Z3_get_full_version()};
  for (const char* variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    parts.push_back(llvm::sys::Process::GetEnv(variable).value_or(""));
  return digest(parts);
}

std::string path_of(const std::string& directory, const std::string& key) {
  static const std::string program = program_identity();
  // LLVM prunes only files with this prefix.
  return directory + "/llvmcache-" + digest({program, key});
}

}  // namespace

std::string digest(llvm::ArrayRef<std::string> parts) {
  return checksum(llvm::join(parts, llvm::StringRef("\0", 1)));
}

DiskCache::DiskCache(std::string directory, std::uint64_t size_cap, std::vector<std::string> others)
    : directory_(std::move(directory)), size_cap_(size_cap), sources_(std::move(others)) {
  if (keeps_entries()) sources_.push_back(directory_);
}

std::optional<DiskCache::Entry> DiskCache::read(const std::string& key) const {
  for (const std::string& directory : sources_) {
    auto file = llvm::MemoryBuffer::getFile(path_of(directory, key));
    if (!file) continue;
    const llvm::StringRef whole = (*file)->getBuffer();
    const llvm::StringRef content = whole.substr(checksum_size);
    if (whole.take_front(checksum_size) == checksum(content))
      return Entry{std::move(*file), content, whole.take_front(checksum_size)};
  }
  return std::nullopt;
}

std::string DiskCache::write(const std::string& key, llvm::StringRef content) const {
  std::string sum = checksum(content);
  if (keeps_entries() && !fs::create_directories(directory_))
    std::ignore = replace_file(path_of(directory_, key), {sum, content});
  return sum;
}

void DiskCache::prune() const {
  if (!keeps_entries()) return;
  llvm::CachePruningPolicy policy;
  policy.Interval = std::chrono::minutes(1);
  policy.MaxSizeBytes = size_cap_;
  llvm::pruneCache(directory_, policy);
}

}  // namespace watchdog::lint
