#include "parse/heads.hpp"

#include "cache/members.hpp"
#include "parse/isolation.hpp"
#include "parse/precompile_head.hpp"
#include "parse/source_repair.hpp"

namespace watchdog::lint {
namespace {

struct Entry {
  Inputs inputs;
  /// Of the bytes. Empty if the head cannot stand for a parse of its text.
  std::string checksum;
  HeadNotes notes;
};
WATCHDOG_MEMBERS(Entry, inputs, checksum, notes)

}  // namespace

std::optional<Head> Heads::for_pass(const Unit& unit, const HeadText& text, const Pass& pass, Trace& trace,
                                    Build when) {
  if (!pass.preamble) return std::nullopt;
  const llvm::StringRef written = files_.text(unit.file);
  Head head{repair_source(written).value_or(written.str()), text.size, text.chain};
  const Unit command = head_command(unit, text.is_shared);
  const std::string key = digest({"head", pack(command), pass.preamble->checksum,
                                  pack(pass.preamble->misread), pack(pass.legacy_prelude), text.directives});

  if (!load(key, head, trace)) {
    const Pass plain{.arch = pass.arch, .legacy_prelude = pass.legacy_prelude, .preamble = pass.preamble};
    if (when == Build::beside) {
      pool_.async([=, this] { build(key, command, text.directives, plain); });
      return std::nullopt;
    }
    build(key, command, text.directives, plain);
    load(key, head, trace);
  }
  // A header of the head that includes an open file has read it too early.
  const auto is_in_head = [&](const std::string& file) {
    return llvm::is_contained(head.notes.own_files, file);
  };
  // A shared head cannot say where in this file a header is missed.
  const bool lacks_a_header = text.is_shared && !head.notes.missing_headers.empty();
  if (head.precompiled.empty() || lacks_a_header || is_in_head(unit.file) ||
      (!text.chain.empty() && llvm::any_of(llvm::drop_end(text.chain), is_in_head)))
    return std::nullopt;
  for (const std::string& path : text.lookups) std::ignore = trace.read(path);
  return head;
}

bool Heads::load(const std::string& key, Head& head, Trace& trace) const {
  const std::optional<DiskCache::Entry> stored = cache_.read(key);
  if (!stored) return false;
  auto entry = unpack<Entry>(stored->content);
  if (!files_.agrees_with(entry.inputs)) return false;
  if (entry.checksum.empty()) return true;
  std::optional<DiskCache::Entry> bytes = cache_.read(digest({"bytes", key}));
  // Two runs that build at once could leave one's notes with the other's bytes.
  if (!bytes || bytes->checksum != entry.checksum) return false;
  trace.adopt(entry.inputs);
  head.precompiled = bytes->content;
  head.storage = std::move(bytes->file);
  head.notes = std::move(entry.notes);
  return true;
}

void Heads::build(const std::string& key, const Unit& command, llvm::StringRef directives, const Pass& pass) {
  std::unique_lock lock(mutex_);
  std::once_flag& once = built_[key];
  lock.unlock();
  std::call_once(once, [&] {
    Trace looks(files_);
    PrecompiledHead built;
    if (!run_isolated([&] { built = precompile_head(command, pass, directives, looks); })) built = {};
    const std::string checksum = built.bytes.empty() ? "" : cache_.write(digest({"bytes", key}), built.bytes);
    cache_.write(key, pack(Entry{looks.own_inputs(), checksum, std::move(built.notes)}));
  });
}

}  // namespace watchdog::lint
