// The tracer's end of the spool folder.
#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <mutex>

#include "common/measurements.hpp"

namespace watchdog::check {

class Outbox {
 public:
  explicit Outbox(const std::filesystem::path& directory);

  void add(const Measurements& more);
  /// Says at once that there is something to report, in case the process dies before the next publish().
  void owe();
  bool owing() const { return owing_; }
  /// Writes what was added. `settled` tells whether everything launched so far has been added.
  void publish(const std::function<bool()>& settled);
  /// Says that the process has reached its normal exit.
  void sign_off();

 private:
  std::filesystem::path file(const char* extension) const;
  void set_owing(bool owing);

  const std::filesystem::path stem_;
  std::mutex mutex_;
  std::mutex publish_mutex_;
  Measurements unpublished_;
  std::atomic<bool> owing_ = false;
  std::uint64_t parts_ = 0;
};

}  // namespace watchdog::check
