#include "cache/results.hpp"

#include <llvm/ADT/STLExtras.h>

#include "cache/members.hpp"

namespace watchdog::lint {
namespace {

template <class Facts>
struct Entry {
  Inputs inputs;
  /// The keys of further lists of inputs.
  std::vector<std::string> shared;
  Facts facts;
};
WATCHDOG_MEMBERS(Entry<UnitFacts>, inputs, shared, facts)
WATCHDOG_MEMBERS(Entry<KernelFacts>, inputs, shared, facts)

Inputs without(const std::string& path, Inputs inputs) {
  std::erase_if(inputs, [&](const Input& input) { return input.path == path; });
  return inputs;
}

struct ReportEntry {
  Inputs inputs;
  Report report;
  Results::Context context;
};
WATCHDOG_MEMBERS(ReportEntry, inputs, report, context)

}  // namespace

WATCHDOG_MEMBERS(Results::Context, fingerprint, units)

std::string Results::key_of(const Unit& unit, Purpose purpose) const {
  // A C or C++ unit has no loops to judge, so it is read in one way for either purpose.
  if (purpose == Purpose::context || !unit.is_cuda()) return digest({"context", pack(unit)});
  // The other settings take effect after the parse.
  return digest({"facts", pack(unit), pack(settings_.strict), pack(settings_.explain)});
}

bool Results::is_current(const std::string& shared_key) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, added] = current_.try_emplace(shared_key);
  if (added) {
    const std::optional<DiskCache::Entry> stored = cache_.read(shared_key);
    entry->second = stored && files_.agrees_with(unpack<Inputs>(stored->content));
  }
  return entry->second;
}

template <class Facts>
std::optional<Facts> Results::load(const std::string& key) {
  const std::optional<DiskCache::Entry> stored = cache_.read(key);
  if (!stored) return std::nullopt;
  auto entry = unpack<Entry<Facts>>(stored->content);
  if (!files_.agrees_with(entry.inputs) ||
      !llvm::all_of(entry.shared, [&](const std::string& each) { return is_current(each); }))
    return std::nullopt;
  return std::move(entry.facts);
}

SharedFacts Results::find(const Unit& unit, Purpose purpose) {
  // The fuller facts will do, unless they have errors that the other reading would not meet.
  if (auto whole = purpose == Purpose::context && unit.is_cuda() ? find(unit, Purpose::findings) : nullptr;
      whole && whole->status == Status::ok)
    return whole;
  std::optional<UnitFacts> facts = load<UnitFacts>(key_of(unit, purpose));
  return facts ? std::make_shared<UnitFacts>(std::move(*facts)) : nullptr;
}

Results::Outdated Results::find_outdated(const Unit& unit) {
  const std::optional<DiskCache::Entry> stored = cache_.read(key_of(unit, Purpose::findings));
  if (!stored) return {};
  auto entry = unpack<Entry<UnitFacts>>(stored->content);
  const bool had_no_surprise = entry.facts.status == Status::ok || entry.facts.hints.lacked_a_header;
  return {had_no_surprise && files_.agrees_with(without(unit.file, std::move(entry.inputs))),
          std::make_shared<UnitFacts>(std::move(entry.facts))};
}

std::vector<std::string> Results::store_shared(const Trace& trace) {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> keys;
  for (const Inputs* inputs : trace.shared_inputs()) {
    const auto [entry, added] = shared_keys_.try_emplace(inputs);
    if (added) {
      const std::string bytes = pack(*inputs);
      entry->second = digest({"inputs", bytes});
      cache_.write(entry->second, bytes);
    }
    keys.push_back(entry->second);
  }
  return keys;
}

void Results::store(const Unit& unit, Purpose purpose, const UnitFacts& facts, const Trace& trace) {
  // A failure may come from this moment alone, such as a lack of memory.
  if (!cache_.keeps_entries() || facts.status == Status::failed || trace.saw_unsaved_text()) return;
  cache_.write(key_of(unit, purpose), pack(Entry<UnitFacts>{trace.own_inputs(), store_shared(trace), facts}));
}

std::optional<KernelFacts> Results::find_kernels(const Unit& unit, unsigned arch) {
  return load<KernelFacts>(digest({key_of(unit, Purpose::findings), pack(arch)}));
}

void Results::store_kernels(const Unit& unit, unsigned arch, const KernelFacts& facts, const Trace& trace) {
  cache_.write(digest({key_of(unit, Purpose::findings), pack(arch)}),
               pack(Entry<KernelFacts>{without(unit.file, trace.own_inputs()), store_shared(trace), facts}));
}

std::string Results::report_key(const std::string& question) const {
  return digest({"report", question, pack(settings_)});
}

std::optional<Results::Context> Results::find_context(const std::string& question, const std::string& file) {
  const std::optional<DiskCache::Entry> stored = cache_.read(report_key(question));
  if (!stored) return std::nullopt;
  auto entry = unpack<ReportEntry>(stored->content);
  if (entry.context.units.empty() || !files_.agrees_with(without(file, std::move(entry.inputs))))
    return std::nullopt;
  return std::move(entry.context);
}

std::optional<Report> Results::find_report(const std::string& question) {
  const std::optional<DiskCache::Entry> stored = cache_.read(report_key(question));
  if (!stored) return std::nullopt;
  auto entry = unpack<ReportEntry>(stored->content);
  if (!files_.agrees_with(entry.inputs)) return std::nullopt;
  return std::move(entry.report);
}

void Results::store_report(const std::string& question, const Report& report, const Context& context) {
  if (cache_.keeps_entries() && !std::ranges::contains(report.files, Status::failed, &FileReport::status))
    cache_.write(report_key(question), pack(ReportEntry{files_.describe_all(), report, context}));
}

}  // namespace watchdog::lint
