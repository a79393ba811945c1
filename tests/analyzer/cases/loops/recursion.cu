// A recursion needs an argument that shrinks toward the test that ends it.
struct Tree {
  Tree *left, *right;
  __device__ int size() const { return 1 + (left ? left->size() : 0); }  // expect: unbounded-recursion
};

__device__ int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);  // proved
}
__device__ int factorial(int n) { return n == 0 ? 1 : n * factorial(n - 1); }  // strict: unbounded-recursion
__device__ unsigned gcd(unsigned a, unsigned b) { return b ? gcd(b, a % b) : a; }  // proved
__device__ int no_base_case(int n) { return no_base_case(n - 1); }             // expect: unbounded-recursion
__device__ int grows(int n) { return n <= 0 ? 0 : grows(n + 1); }              // expect: unbounded-recursion

__device__ int height(const Tree* tree, int depth) {
  if (!tree || depth >= 32) return depth;
  return max(height(tree->left, depth + 1), height(tree->right, depth + 1));  // proved
}

__device__ int one_call_forgets(const Tree* tree, int depth) {
  if (!tree || depth >= 32) return depth;
  const int left = one_call_forgets(tree->left, depth + 1);
  return left + one_call_forgets(tree->right, depth);  // expect: unbounded-recursion
}

__device__ float sum(const float* v, int low, int high) {
  if (high - low <= 1) return v[low];
  const int middle = low + (high - low) / 2;
  return sum(v, low, middle) + sum(v, middle, high);  // clean
}

__device__ void in_a_loop(int* v, int depth) {
  for (int i = 0; depth > 0 && i < 4; ++i)  // proved
    in_a_loop(v + i, depth - 1);            // proved
}

__device__ bool is_odd(unsigned n);
__device__ bool is_even(unsigned n) { return n == 0 || is_odd(n - 1); }  // proved
__device__ bool is_odd(unsigned n) { return n != 0 && is_even(n - 1); }  // proved

__device__ void pong(int n);
__device__ void ping(int n) {
  if (n > 0) pong(n - 1);  // expect: unbounded-recursion
}
__device__ void pong(int n) { ping(n + 1); }  // expect: unbounded-recursion

template <int N>
__device__ int unrolled(int x) {
  if constexpr (N == 0) return x;
  else return unrolled<N - 1>(x);
}
__global__ void uses_it(int* v) { *v = unrolled<3>(*v); }

int on_the_host(int n) { return on_the_host(n); }
