#pragma once

#include <cupti.h>

#include <cstdint>

namespace watchdog::check {

/// The newest CUpti_ActivityKernelN of this toolkit, which is the one its CUPTI writes. The build finds N.
using KernelRecord = WATCHDOG_KERNEL_RECORD;

/// CUPTI sets this bit in a record's kind until the record is complete.
inline constexpr std::uint32_t incomplete_record = 0x80000000;

}  // namespace watchdog::check
