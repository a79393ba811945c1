#include "report/source_lines.hpp"

namespace watchdog::lint {

llvm::StringRef SourceLines::at(const Location& location) {
  const auto [entry, added] = files_.try_emplace(location.file);
  File& file = entry->second;
  if (auto buffer =
          added ? llvm::MemoryBuffer::getFile(location.file) : std::errc::no_such_file_or_directory) {
    file.buffer = std::move(*buffer);
    llvm::StringRef text = file.buffer->getBuffer();
    text.consume_front("\xEF\xBB\xBF");
    text.split(file.lines, '\n');
  }
  if (location.line == 0 || location.line > file.lines.size()) return {};
  return file.lines[location.line - 1].rtrim('\r');
}

}  // namespace watchdog::lint
