// Templates that nothing instantiates.
template <class T>
__device__ int size(const T& shape) {
  if constexpr (T::is_tuple)
    return shape.sum([](const auto& part) { return size(part); }) + size(shape.last()) + size(shape.rest);
  else
    return shape;
}

template <class T>
__device__ T settle(T x) {
  return x == 1 ? x : settle(3 * x + 1);  // expect: unbounded-recursion
}

template <class Node>
__device__ int depth(const Node* node) {
  return node ? 1 + depth(node->parent) : 0;  // expect: unbounded-recursion
}

template <class Tiles>
__device__ void reads_the_counter(Tiles tiles, int* v, int n) {
  for (int i = 0; i < n; ++i) for_each(tiles, [&](auto tile) { v[i] += tile; });  // clean
}

template <class Tiles>
__device__ void writes_the_counter(Tiles tiles, int n) {
  for (int i = 0; i < n; ++i) for_each(tiles, [&](auto tile) { i -= tile; });  // expect: unbounded-loop
}

template <class Queue>
__device__ void bound_from_a_binding(Queue queue) {
  for (int i = 0;; ++i) {  // expect: unbounded-loop
    auto [item, count] = queue.look(i);
    if (i >= count) break;
  }
}

template <class T>
__device__ T scramble(T value);

template <class T>
__device__ int same_type_again(T value) {
  return value == 1 ? 0 : 1 + same_type_again(scramble(value));  // expect: unbounded-recursion
}
