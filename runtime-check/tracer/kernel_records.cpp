#include "tracer/kernel_records.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "tracer/cupti_library.hpp"

namespace watchdog::check {
namespace {

constexpr std::size_t most_spare_buffers = 16;

Dimensions grid_of(const KernelRecord& record) {
  return {static_cast<std::uint32_t>(record.gridX), static_cast<std::uint32_t>(record.gridY),
          static_cast<std::uint32_t>(record.gridZ)};
}

}  // namespace

std::uint8_t* KernelRecords::lend() {
  std::unique_lock lock(mutex_);
  if (spare_.empty()) spare_.push_back(std::make_unique<Buffer>());
  std::uint8_t* bytes = lent_.emplace_back(std::move(spare_.back()))->bytes;
  spare_.pop_back();
  lock.unlock();
  outbox_.owe();
  return bytes;
}

void KernelRecords::take_back(std::uint8_t* buffer, std::size_t valid_size) {
  Measurements found;
  std::unordered_map<const char*, KernelTimes*> by_name;  // CUPTI keeps one copy of each name.
  std::uint64_t launches = 0;
  LaunchId previous = 0;
  CUpti_Activity* activity = nullptr;
  while (WATCHDOG_CUPTI(cuptiActivityGetNextRecord)(buffer, valid_size, &activity) == CUPTI_SUCCESS) {
    if (activity->kind != CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
      found.gaps.insert("the program uses CUPTI itself, which can take records from the tracer");
      continue;
    }
    const auto& record = *reinterpret_cast<const KernelRecord*>(activity);
    // Kernels in the body of a conditional graph node have no id.
    if (record.correlationId != 0 && std::exchange(previous, record.correlationId) != record.correlationId)
      ++launches;
    if (record.start == 0 || record.end < record.start) {
      found.gaps.insert("CUPTI gave no time for some kernels");
      continue;
    }
    KernelTimes*& times = by_name[record.name];
    if (times == nullptr) times = &found.kernels[record.name != nullptr ? record.name : "(unnamed)"];
    times->add(grid_of(record), static_cast<double>(record.end - record.start) / 1e6);
  }
  outbox_.add(found);
  launches_recorded_ += launches;

  const std::lock_guard lock(mutex_);
  const auto lent = std::ranges::find_if(lent_, [&](const auto& each) { return each->bytes == buffer; });
  if (lent == lent_.end()) return;  // It is from a CUPTI client that came before the tracer.
  if (spare_.size() < most_spare_buffers) {
    std::memset(buffer, 0, valid_size);
    spare_.push_back(std::move(*lent));
  }
  lent_.erase(lent);
}

std::vector<PendingKernel> KernelRecords::pending() const {
  std::vector<PendingKernel> kernels;
  const std::lock_guard lock(mutex_);
  for (const auto& buffer : lent_) {
    for (std::size_t offset = 0; offset + sizeof(KernelRecord) <= buffer_size;
         offset += sizeof(KernelRecord)) {
      const std::uint8_t* address = buffer->bytes + offset;
      std::uint32_t kind = 0;
      std::memcpy(&kind, address, sizeof kind);
      if (kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) continue;
      if (kind != (CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL | incomplete_record)) break;
      const auto& record = *reinterpret_cast<const KernelRecord*>(address);
      const PendingKernel kernel{.record = address,
                                 .launch = record.correlationId,
                                 .stream = std::uint64_t{record.contextId} << 32 | record.streamId,
                                 .name = record.name,
                                 .grid = grid_of(record),
                                 .position = kernels.size()};
      if (kernel.launch != 0 && kernel.name != nullptr) kernels.push_back(kernel);  // else half written
    }
  }
  std::ranges::sort(kernels, [](const PendingKernel& left, const PendingKernel& right) {
    return left.launch == right.launch ? left.position < right.position
                                       : launched_before(left.launch, right.launch);
  });
  return kernels;
}

bool KernelRecords::all_returned() const {
  const std::lock_guard lock(mutex_);
  return lent_.empty();
}

}  // namespace watchdog::check
