// Runs each case that the macro CASES lists.
#include <hip/hip_runtime.h>

#define EACH(name) \
    __device__ void name(unsigned, int); \
    __global__ void run_##name(int zero) { name(threadIdx.x, zero); }
CASES
#undef EACH

int main() {
#define EACH(name) \
    puts("== " #name); \
    run_##name<<<1, 4>>>(0); \
    if (hipGetLastError() || hipDeviceSynchronize()) return 1;
    CASES
}
