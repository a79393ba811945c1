#include "limits/reset_guard.hpp"

#include <fmt/format.h>

#include <fstream>

#include "common/exit_code.hpp"
#include "common/files.hpp"
#include "limits/calibration_store.hpp"

namespace watchdog::check {

namespace fs = std::filesystem;

// The stamp's modification time is the latest moment at which the last reset can have happened.
ResetGuard::ResetGuard() : stamp_(state_directory() / "last-reset") {
  const fs::path lock_file = state_directory() / "calibrate.lock";
  with_user_file([&] { fs::create_directories(state_directory()); });
  if (!std::ofstream(lock_file, std::ios::app)) throw UsageError("cannot write " + lock_file.string());
  lock_ = boost::interprocess::file_lock(lock_file.string().c_str());
  if (!lock_.try_lock()) throw UsageError("another calibration is running");
}

void ResetGuard::require_quiet_minute() const {
  if (!fs::exists(stamp_)) return;
  const auto left = std::chrono::ceil<std::chrono::seconds>(
      fs::last_write_time(stamp_) + std::chrono::minutes(1) - fs::file_time_type::clock::now());
  if (left.count() > 0) {
    throw UsageError(
        fmt::format("the GPU was reset less than a minute ago, and repeated resets can crash the "
                    "machine: try again in {} s",
                    left.count()));
  }
}

void ResetGuard::note_reset_within(double ms) const {
  write_file(stamp_, "");
  fs::last_write_time(
      stamp_, fs::file_time_type::clock::now() + std::chrono::milliseconds(static_cast<std::int64_t>(ms)));
}

void ResetGuard::note_no_reset() const { fs::remove(stamp_); }

}  // namespace watchdog::check
