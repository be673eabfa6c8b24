/* A case runs in LANES lanes of one wave on the GPU, and once for each of them on the CPU. */
#include <stdint.h>
#include <stdio.h>

#define LANES 4
#define APART static __attribute__((noinline))

#ifdef __AMDGPU__
#include <gpuintrin.h>
#define CASE(name) \
    static inline __attribute__((always_inline)) void body(unsigned lane, int zero); \
    __gpu_kernel void name(int zero) { body(__gpu_thread_id_x(), zero); } \
    static inline __attribute__((always_inline)) void body(unsigned lane, int zero)
#else
#define CASE(name) \
    static void body(unsigned lane, int zero); \
    int main(void) { for (unsigned lane = 0; lane < LANES; lane++) body(lane, 0); } \
    static void body(unsigned lane, int zero)
#endif

/* The same value, unknown to the compiler. `zero` is too, and is in a scalar register. */
#define HIDDEN(type, value) ({ volatile type hidden = (value); hidden; })
