/* A case runs in LANES lanes of one wave on the GPU, and once for each of them on the CPU. */
#include <stdint.h>
#include <stdio.h>

#define LANES 4
#define APART static __attribute__((noinline))
#ifdef __HIP__
#define ON_DEVICE __device__
#else
#define ON_DEVICE
#endif

#if defined __HIP__ || defined _OPENMP
/* A whole program has one kernel, which calls the cases: see `offload/`. */
#define CASE(name) void name(unsigned lane, int zero)
#elif defined __AMDGPU__
#define CASE(name) \
    static inline __attribute__((always_inline)) void body(unsigned lane, int zero); \
    __gpu_kernel void name(int zero) { body(__gpu_thread_id_x(), zero); } \
    static inline __attribute__((always_inline)) void body(unsigned lane, int zero)
#include <gpuintrin.h>
#else
#define CASE(name) \
    static void body(unsigned lane, int zero); \
    int main(void) { for (unsigned lane = 0; lane < LANES; lane++) body(lane, 0); } \
    static void body(unsigned lane, int zero)
#endif

/* The same value, unknown to the compiler. `zero` is too, and is in a scalar register. */
#define HIDDEN(type, value) ({ volatile type hidden = (value); hidden; })
