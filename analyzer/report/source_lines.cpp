#include "report/source_lines.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

namespace watchdog::lint {

const llvm::SmallVector<llvm::StringRef, 0>& SourceLines::lines_of(const std::string& file) {
  const auto [entry, added] = lines_.try_emplace(file);
  if (added) {
    llvm::StringRef text = files_.text(file);
    text.consume_front("\xEF\xBB\xBF");
    text.split(entry->second, '\n');
  }
  return entry->second;
}

llvm::StringRef SourceLines::at(const Location& location) {
  const auto& lines = lines_of(location.file);
  if (location.line == 0 || location.line > lines.size()) return {};
  return lines[location.line - 1].rtrim('\r');
}

Location SourceLines::locate(const std::string& file, unsigned offset) {
  const auto& lines = lines_of(file);
  const char* target = std::max(files_.text(file).substr(offset).data(), lines.front().data());
  const auto* line = std::ranges::upper_bound(lines, target, {}, &llvm::StringRef::data) - 1;
  return {file, static_cast<unsigned>(line - lines.begin()) + 1,
          static_cast<unsigned>(target - line->data()) + 1};
}

unsigned SourceLines::utf16_offset(const Location& location) {
  unsigned units = 0;
  for (llvm::StringRef rest = at(location).take_front(std::max(location.column, 1U) - 1); !rest.empty();) {
    // A byte that is not UTF-8 is a Latin-1 letter.
    const unsigned length = std::max(llvm::getUTF8SequenceSize(rest.bytes_begin(), rest.bytes_end()), 1U);
    units += length == 4 ? 2 : 1;
    rest = rest.drop_front(length);
  }
  return units;
}

Location SourceLines::end_of_word(Location location) {
  const llvm::StringRef rest = at(location).substr(std::max(location.column, 1U) - 1);
  const auto in_word = [](char letter) {
    return llvm::isAlnum(letter) || letter == '_' || !llvm::isASCII(letter);
  };
  location.column += std::max<std::size_t>(rest.take_while(in_word).size(), 1);
  return location;
}

}  // namespace watchdog::lint
