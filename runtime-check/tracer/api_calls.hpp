// What each CUDA API call means to the tracer, and how to read its parameters.
#pragma once

#include <optional>
#include <string_view>

#include "tracer/cupti_library.hpp"
#include "tracer/stream_marks.hpp"

namespace watchdog::check {

enum class Role : std::uint8_t {
  none,
  launch,
  launch_ex,
  cooperative_launch,
  graph_launch,
  runtime_launch,  ///< The runtime can refuse a launch before it reaches the driver.
  kernel_lookup,   ///< what fails then, if the program has no code for this GPU
  graph_instantiation,
  capture_start,
  wait,
  hold,           ///< puts something other than a kernel in a stream
  blocking_copy,  ///< a hold, and a wait on the default stream
  download,       ///< a hold, and a wait on its stream if the destination is pageable
  error_query,
};

struct ApiCall {
  Role role = Role::none;
  bool per_thread_stream = false;  ///< The null stream means the thread's own, not the legacy one.
};

/// By the name that CUPTI gives the call, so that every versioned and per-thread variant is covered.
ApiCall classify_call(std::string_view name);

/// For a call whose role is one of the driver's launches.
Launch read_launch(const ApiCall& call, const CUpti_CallbackData& data);

/// What a failed launch or kernel lookup was for.
std::string refused_name(const ApiCall& call, const CUpti_CallbackData& data);

/// The stream that a copy is about to wait for, if it does wait.
std::optional<CUstream> stream_awaited_by_copy(const ApiCall& call, const CUpti_CallbackData& data);

}  // namespace watchdog::check
