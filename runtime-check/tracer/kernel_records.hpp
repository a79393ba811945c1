// The buffers that CUPTI fills with one record a kernel.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#include "tracer/hang_detector.hpp"
#include "tracer/outbox.hpp"

namespace watchdog::check {

class KernelRecords {
 public:
  static constexpr std::size_t buffer_size = std::size_t{256} << 10;

  explicit KernelRecords(Outbox& outbox) : outbox_(outbox) {}

  /// A zeroed buffer for CUPTI.
  std::uint8_t* lend();
  /// Takes a buffer back from CUPTI, and adds its times to the outbox.
  void take_back(std::uint8_t* buffer, std::size_t valid_size);

  /// The kernels in lent buffers that have no time yet, in launch order.
  ///
  /// CUPTI's API offers no harmless way to ask: a plain flush withholds them, and a forced one gives them up
  /// for good. But it writes a record into our buffer at the launch and completes it in place at a flush, so
  /// they are read from there. Times, and with them every pass, come only from buffers that CUPTI returned.
  std::vector<PendingKernel> pending() const;

  bool all_returned() const;
  /// How many launches the returned records cover.
  std::uint64_t launches_recorded() const { return launches_recorded_; }

 private:
  struct alignas(8) Buffer {
    std::uint8_t bytes[buffer_size];
  };

  Outbox& outbox_;
  mutable std::mutex mutex_;
  std::vector<std::unique_ptr<Buffer>> lent_;
  std::vector<std::unique_ptr<Buffer>> spare_;
  std::atomic<std::uint64_t> launches_recorded_ = 0;
};

}  // namespace watchdog::check
