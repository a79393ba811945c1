// Compiled to machine code for Turing alone, so that any later GPU refuses it.
__global__ void foreign() {}

void launch_foreign_kernel() { foreign<<<1, 1>>>(); }
