// CUPTI's declarations, and the layout of its kernel records.
#pragma once

#ifdef __MINGW32__
// On Windows, CUPTI's headers pack their records with a keyword of MSVC.
#define __pragma(directive) _Pragma(#directive)
#endif
#include <cupti.h>

#include <cstdint>

namespace watchdog::check {

/// The newest CUpti_ActivityKernelN of this toolkit, which is the one its CUPTI writes. The build finds N.
using KernelRecord = WATCHDOG_KERNEL_RECORD;
static_assert(sizeof(KernelRecord) % 8 == 0, "records follow each other without padding");

/// CUPTI sets this bit in a record's kind until the record is complete.
inline constexpr std::uint32_t incomplete_record = 0x80000000;

}  // namespace watchdog::check
