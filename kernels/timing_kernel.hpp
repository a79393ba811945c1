// The kernel that `watchdog-check calibrate` and the CTest fixture run.
#pragma once

namespace watchdog::check {

inline constexpr const char* timing_kernel_name = "watchdog_guard_timing_kernel";

/// Spins until the GPU's own clock has advanced by its one parameter, in nanoseconds.
///
/// It is PTX of an old version, so that the driver can compile it for any GPU since Maxwell. A display GPU
/// is often older than the oldest that the current nvcc can target.
inline constexpr const char* timing_kernel_ptx = R"(
.version 5.0
.target sm_50
.address_size 64

.visible .entry watchdog_guard_timing_kernel(.param .u64 duration) {
  .reg .u64 %duration, %start, %elapsed;
  .reg .pred %again;
  mov.u64 %start, %globaltimer;
  ld.param.u64 %duration, [duration];
spin:
  mov.u64 %elapsed, %globaltimer;
  sub.u64 %elapsed, %elapsed, %start;
  setp.lt.u64 %again, %elapsed, %duration;
  @%again bra spin;
  ret;
}
)";

}  // namespace watchdog::check
