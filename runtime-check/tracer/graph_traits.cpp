#include "tracer/graph_traits.hpp"

#include "common/driver.hpp"

namespace watchdog::check {

GraphTraits inspect_graph(CUgraph graph) {
  std::size_t count = 0;
  require(WATCHDOG_DRIVER(cuGraphGetNodes)(graph, nullptr, &count), "cuGraphGetNodes");
  std::vector<CUgraphNode> nodes(count);
  if (count != 0) require(WATCHDOG_DRIVER(cuGraphGetNodes)(graph, nodes.data(), &count), "cuGraphGetNodes");

  GraphTraits traits;
  for (CUgraphNode node : nodes) {
    CUgraphNodeType type{};
    require(WATCHDOG_DRIVER(cuGraphNodeGetType)(node, &type), "cuGraphNodeGetType");
    switch (type) {
      case CU_GRAPH_NODE_TYPE_KERNEL:
        traits.has_kernels = true;
        break;
      case CU_GRAPH_NODE_TYPE_GRAPH: {
        CUgraph child = nullptr;
        require(WATCHDOG_DRIVER(cuGraphChildGraphNodeGetGraph)(node, &child),
                "cuGraphChildGraphNodeGetGraph");
        const GraphTraits inner = inspect_graph(child);
        traits.has_kernels |= inner.has_kernels;
        traits.may_wait |= inner.may_wait;
        break;
      }
      case CU_GRAPH_NODE_TYPE_MEMCPY:
      case CU_GRAPH_NODE_TYPE_MEMSET:
      case CU_GRAPH_NODE_TYPE_EMPTY:
      case CU_GRAPH_NODE_TYPE_EVENT_RECORD:
      case CU_GRAPH_NODE_TYPE_EXT_SEMAS_SIGNAL:
      case CU_GRAPH_NODE_TYPE_MEM_ALLOC:
      case CU_GRAPH_NODE_TYPE_MEM_FREE:
        break;
      default:
        traits.may_wait = true;
    }
  }
  return traits;
}

}  // namespace watchdog::check
