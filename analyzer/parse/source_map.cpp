#include "parse/source_map.hpp"

#include <clang/Basic/SourceManager.h>

#include "model/paths.hpp"
#include "parse/source_files.hpp"

namespace watchdog::lint {

SourceMap::SourceMap(const clang::SourceManager& sources, std::string main_file)
    : sources_(sources), main_file_(std::move(main_file)) {}

const SourceMap::File& SourceMap::file_of(clang::SourceLocation location) const {
  const clang::FileID id = sources_.getFileID(sources_.getExpansionLoc(location));
  static const File nowhere;
  if (id.isInvalid()) return nowhere;
  const auto [entry, added] = files_.try_emplace(id);
  File& file = entry->second;
  const clang::OptionalFileEntryRef on_disk = added ? sources_.getFileEntryRefForID(id) : std::nullopt;
  if (!on_disk) return file;

  file.path = canonical_path(on_disk->getName());
  if (is_within(file.path, memory_dir)) return file;
  const bool system = sources_.isInSystemHeader(sources_.getLocForStartOfFile(id));
  const bool ours = llvm::StringRef(file.path).contains("/include/watchdog_guard/");
  // Whoever asks about a file in a fetched dependency wants to hear of that dependency's headers too.
  const bool fetched = is_fetched_dependency(file.path) && !is_fetched_dependency(main_file_);
  file.own = file.path == main_file_ || !(system || ours || fetched);
  file.bodies = file.own || ours;
  if (!file.bodies && !is_within(file.path, toolkit_dir_) && !llvm::StringRef(file.path).contains("/c++/")) {
    const llvm::StringRef text = sources_.getBufferData(id);
    file.bodies = text.contains("cudaError") || text.contains("LastError") || text.contains("CUresult") ||
                  text.contains("cudaSuccess");
  }
  return file;
}

bool SourceMap::is_own(clang::SourceLocation location) const { return file_of(location).own; }

bool SourceMap::has_bodies(clang::SourceLocation location) const { return file_of(location).bodies; }

Location SourceMap::locate(clang::SourceLocation location) const {
  if (location.isInvalid()) return {};
  // What is passed to a macro stays where it was written.
  const clang::SourceLocation written = sources_.getFileLoc(location);
  const auto [id, offset] = sources_.getDecomposedLoc(written);
  Location result{file_of(written).path, sources_.getLineNumber(id, offset),
                  sources_.getColumnNumber(id, offset)};
  if (result.line == 1 && result.column > 3 && sources_.getBufferData(id).starts_with("\xEF\xBB\xBF"))
    result.column -= 3;
  return result;
}

}  // namespace watchdog::lint
