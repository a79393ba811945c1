#pragma once

#include <cuda.h>

namespace watchdog::check {

struct GraphTraits {
  bool has_kernels = false;  ///< outside conditional nodes
  bool may_wait = false;     ///< for the host, a semaphore, an event or a conditional node
};

GraphTraits inspect_graph(CUgraph graph);

}  // namespace watchdog::check
