// Keeps GPU resets apart, across processes: six in a minute crash Windows.
#pragma once

#include <boost/interprocess/sync/file_lock.hpp>
#include <filesystem>

namespace watchdog::check {

/// While one exists, no other can.
class ResetGuard {
 public:
  /// Throws UsageError if another process has one.
  ResetGuard();

  /// Throws UsageError if the last reset may have been less than a minute ago.
  void require_quiet_minute() const;
  /// Notes that a reset may happen up to `ms` from now. Call it beforehand: a reset may end this process.
  void note_reset_within(double ms) const;
  void note_no_reset() const;

 private:
  std::filesystem::path stamp_;
  boost::interprocess::file_lock lock_;
};

}  // namespace watchdog::check
