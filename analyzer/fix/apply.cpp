#include "fix/apply.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>

#include <map>
#include <set>

#include "fix/layout.hpp"
#include "model/files.hpp"
#include "model/paths.hpp"

namespace watchdog::lint {
namespace {

namespace fs = llvm::sys::fs;

llvm::Error replace_source(const std::string& path, llvm::StringRef text) {
  fs::file_status status;
  if (const std::error_code error = fs::status(path, status)) return llvm::errorCodeToError(error);
  if ((status.permissions() & fs::all_write) == 0 || !fs::can_write(path))
    return llvm::createStringError("it is read-only");
  if (status.getLinkCount() > 1)
    return llvm::createStringError("it has hard links, which would keep the old text");
  return llvm::errorCodeToError(replace_file(path, {text}, status));
}

/// Whether an earlier run put this very check here, to no avail.
bool is_applied(const Finding& finding, llvm::StringRef text) {
  return llvm::any_of(finding.fix, [&](const Insertion& insertion) {
    const llvm::StringRef added = insertion.text;
    return added.ends_with(";") && text.substr(insertion.offset).starts_with(added);
  });
}

std::string with_insertions(llvm::StringRef text, const std::set<Insertion>& insertions) {
  std::string result;
  unsigned done = 0;
  for (const Insertion& insertion : insertions) {
    result += text.slice(std::exchange(done, insertion.offset), insertion.offset);
    result += insertion.text;
  }
  return result += text.substr(done);
}

class Fixer {
 public:
  void leave(const Finding& finding, llvm::StringRef reason) {
    const Location& at = finding.location;
    left_ +=
        llvm::formatv("{0}:{1}:{2}: not fixed: {3}\n", display_path(at.file), at.line, at.column, reason);
  }

  void fix(const std::string& path, const std::vector<const Finding*>& findings) {
    llvm::Expected<std::size_t> count = rewrite(path, findings);
    if (!count) {
      left_ += llvm::formatv("{0}: not fixed: {1}\n", display_path(path), llvm::toString(count.takeError()));
    } else if (*count > 0) {
      changed_ +=
          llvm::formatv("{0}: fixed {1} finding{2}\n", display_path(path), *count, *count == 1 ? "" : "s");
    }
  }

  bool finish(llvm::raw_ostream& log) const {
    log << (changed_.empty() ? left_ : changed_);
    return !changed_.empty();
  }

 private:
  llvm::Expected<std::size_t> rewrite(const std::string& path, const std::vector<const Finding*>& findings) {
    const auto buffer = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/true,
                                                    /*IsVolatile=*/true);
    if (!buffer) return llvm::errorCodeToError(buffer.getError());
    const llvm::StringRef text = (*buffer)->getBuffer();
    const std::uint64_t current = fingerprint(text);
    std::set<Insertion> insertions;
    std::size_t count = 0;
    for (const Finding* finding : findings) {
      if (finding->fix_fingerprint != current)
        return llvm::createStringError("it has changed since it was read");
      if (is_applied(*finding, text)) {
        leave(*finding, "the check that would be added is there already, and does not use the status");
        continue;
      }
      insertions.insert(finding->fix.begin(), finding->fix.end());
      ++count;
    }
    if (count == 0) return 0;
    if (llvm::Error error = replace_source(path, with_insertions(text, insertions))) return error;
    return count;
  }

  std::string changed_;
  std::string left_;
};

}  // namespace

bool apply_fixes(const std::vector<Finding>& findings, llvm::raw_ostream& log) {
  Fixer fixer;
  std::map<std::string, std::vector<const Finding*>> by_file;
  for (const Finding& finding : findings) {
    if (!finding.fix.empty()) by_file[finding.location.file].push_back(&finding);
    if (!finding.no_fix_reason.empty()) fixer.leave(finding, finding.no_fix_reason);
  }
  for (const auto& [path, in_file] : by_file) fixer.fix(path, in_file);
  return fixer.finish(log);
}

}  // namespace watchdog::lint
