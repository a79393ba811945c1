#include "model/files.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include "model/usage_error.hpp"

namespace watchdog::lint {
namespace {

constexpr int max_nesting = 64;

/// LLVM's parser recurses without a limit.
bool is_nested_too_deep(llvm::StringRef text) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size() && depth <= max_nesting; ++at) {
    if (text[at] == '\\')
      ++at;
    else if (text[at] == '"')
      quoted = !quoted;
    else if (!quoted)
      depth += static_cast<int>(text[at] == '[' || text[at] == '{') -
               static_cast<int>(text[at] == ']' || text[at] == '}');
  }
  return depth > max_nesting;
}

}  // namespace

std::string read_text(const std::string& file) {
  const auto buffer = llvm::MemoryBuffer::getFile(file);
  if (!buffer) throw UsageError("cannot read '" + file + "': " + buffer.getError().message());
  llvm::StringRef text = (*buffer)->getBuffer();
  text.consume_front("\xEF\xBB\xBF");
  return text.str();
}

llvm::json::Value read_json(const std::string& file, const std::string& what) {
  const std::string text = read_text(file);
  const std::string refusal = "'" + file + "' is not " + what + ": ";
  if (is_nested_too_deep(text)) throw UsageError(refusal + "nested more than 64 deep");
  llvm::Expected<llvm::json::Value> json = llvm::json::parse(text);
  if (!json) throw UsageError(refusal + llvm::toString(json.takeError()));
  return std::move(*json);
}

std::error_code replace_file(const std::string& file, llvm::ArrayRef<llvm::StringRef> parts,
                             const std::optional<llvm::sys::fs::file_status>& like) {
  namespace fs = llvm::sys::fs;
  auto temporary = fs::TempFile::create(
      file + ".%%%%%%.tmp", like ? fs::owner_read | fs::owner_write : fs::all_read | fs::all_write);
  if (!temporary) return llvm::errorToErrorCode(temporary.takeError());
  llvm::raw_fd_ostream out(temporary->FD, /*shouldClose=*/false, /*unbuffered=*/true);
  for (const llvm::StringRef part : parts) out << part;
  std::error_code error = out.error();
  // A stream that is destroyed with its error set ends the program.
  out.clear_error();
  if (like && !error) error = fs::changeFileOwnership(temporary->FD, like->getUser(), like->getGroup());
  if (like && !error) error = fs::setPermissions(temporary->FD, like->permissions());
  const std::error_code closed = llvm::errorToErrorCode(error ? temporary->discard() : temporary->keep(file));
  return error ? error : closed;
}

}  // namespace watchdog::lint
