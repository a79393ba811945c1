#include "parse/heads.hpp"

#include "launches/tokens.hpp"
#include "parse/isolation.hpp"
#include "parse/precompile_head.hpp"
#include "parse/source_repair.hpp"

namespace watchdog::lint {
namespace {

using llvm::StringRef;

/// The size of the directives that `source` begins with, up to the last #include and the end of any
/// conditional that it is in.
unsigned head_size(StringRef source) {
  const std::vector<Token> tokens = tokenize(source);
  unsigned size = 0;
  int depth = 0;
  bool has_include = false;
  for (Tokens rest = tokens; rest.size() > 1 && rest.front().starts_directive;) {
    const Tokens line = leading_directive(rest);
    const StringRef name = rest[1].text;
    rest = rest.drop_front(line.size());
    // It would not hold for the rest of the file.
    if (name == "line") break;
    depth += static_cast<int>(name.starts_with("if")) - static_cast<int>(name == "endif");
    has_include |= name == "include";
    if (depth == 0 && std::exchange(has_include, false))
      size = static_cast<unsigned>(line.back().text.end() - source.begin());
  }
  return size;
}

struct Entry {
  Inputs inputs;
  /// Empty if the head cannot stand for a parse of its text.
  std::string bytes_key;
  HeadNotes notes;
};
WATCHDOG_MEMBERS(Entry, inputs, bytes_key, notes)

}  // namespace

std::optional<Head> Heads::for_pass(const Unit& unit, const Pass& pass, Trace& trace) const {
  // Clang cannot tell that forced includes come before the other headers of a head.
  if (!pass.preamble || pass.legacy_prelude || !unit.forced_includes.empty()) return std::nullopt;
  const StringRef text = files_.text(unit.file);
  Head head{repair_source(text).value_or(text.str())};
  head.size = head_size(head.source);
  if (head.size == 0) return std::nullopt;
  std::string directives = head.source.substr(0, head.size);
  const std::string key =
      digest({"head", pack(unit), pass.preamble->checksum, pack(pass.preamble->misread), directives});

  if (const std::optional<DiskCache::Entry> stored = cache_.read(key)) {
    if (auto entry = unpack<Entry>(stored->content); files_.agrees_with(entry.inputs)) {
      if (entry.bytes_key.empty()) return std::nullopt;
      if (std::optional<DiskCache::Entry> bytes = cache_.read(entry.bytes_key)) {
        trace.adopt(entry.inputs);
        head.precompiled = bytes->content;
        head.storage = std::move(bytes->file);
        head.notes = std::move(entry.notes);
        return head;
      }
    }
  }
  pool_.async([=, this, &unit, pass = Pass{.arch = pass.arch, .preamble = pass.preamble}] {
    Trace looks(files_);
    PrecompiledHead built;
    if (!run_isolated([&] { built = precompile_head(unit, pass, directives, looks); })) built = {};
    const std::string bytes_key = built.bytes.empty() ? "" : digest({built.bytes});
    if (!built.bytes.empty()) cache_.write(bytes_key, built.bytes);
    cache_.write(key, pack(Entry{looks.own_inputs(), bytes_key, std::move(built.notes)}));
  });
  return std::nullopt;
}

}  // namespace watchdog::lint
