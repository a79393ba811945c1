#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "cache/disk_cache.hpp"
#include "cache/trace.hpp"
#include "model/purpose.hpp"
#include "model/report.hpp"
#include "model/settings.hpp"
#include "model/unit.hpp"

namespace watchdog::lint {

/// The facts of units that were read before, by command, settings and the content of every file that the
/// parse looked at or looked for. Thread-safe.
class Results {
 public:
  Results(const DiskCache& cache, Snapshot& files, const Settings& settings)
      : cache_(cache), files_(files), settings_(settings) {}

  SharedFacts find(const Unit& unit, Purpose purpose);
  /// What an outdated result tells about the next reading.
  struct Outdated {
    /// The unit was read in full or lacked a header, and nothing but its own file has changed since.
    bool is_being_edited = false;
    /// Null if there is no such result.
    SharedFacts facts;
  };
  Outdated find_outdated(const Unit& unit);
  void store(const Unit& unit, Purpose purpose, const UnitFacts& facts, const Trace& trace);

  /// These outlast changes to the unit's own file, for which their fingerprint answers.
  std::optional<KernelFacts> find_kernels(const Unit& unit, unsigned arch);
  void store_kernels(const Unit& unit, unsigned arch, const KernelFacts& facts, const Trace& trace);

  /// The report of a whole run, by what was asked. It holds until any file that the run looked at is touched.
  std::optional<Report> find_report(const std::string& question);
  /// The other units that a run on one file had to read for its launches.
  struct Context {
    /// Of all that they depend on in that file.
    std::string fingerprint;
    std::vector<std::size_t> units;
  };
  void store_report(const std::string& question, const Report& report, const Context& context);
  /// That of the last report, if nothing but `file` has been touched since.
  std::optional<Context> find_context(const std::string& question, const std::string& file);

 private:
  std::string key_of(const Unit& unit, Purpose purpose) const;
  std::string report_key(const std::string& question) const;
  bool is_current(const std::string& shared_key);
  template <class Facts>
  std::optional<Facts> load(const std::string& key);
  /// Returns the keys of the trace's shared inputs.
  std::vector<std::string> store_shared(const Trace& trace);

  const DiskCache& cache_;
  Snapshot& files_;
  const Settings& settings_;
  std::mutex mutex_;
  llvm::StringMap<bool> current_;
  std::map<const Inputs*, std::string> shared_keys_;
};

}  // namespace watchdog::lint
