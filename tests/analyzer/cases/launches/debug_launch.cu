// A launch that only a debug build has is checked by what that build has.
// flags: -DDEBUG
#include "check.cuh"

void dump(float* v) {
#ifdef DEBUG
  scale<<<1, 32>>>(v);  // proved
  CHECK(cudaGetLastError());
  scale<<<1, 32>>>(v);  // expect: unchecked-launch
#endif
}
