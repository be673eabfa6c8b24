/* Scalars are spilled while every vector register is taken, so LLVM cannot set one aside for them. */
#include <gpuintrin.h>

#define TEN(name) name "0", name "1", name "2", name "3", name "4", name "5", name "6", name "7", name "8", name "9"
#define FIFTY(name) TEN(name "0"), TEN(name "1"), TEN(name "2"), TEN(name "3"), TEN(name "4")
#define SIXTY(name) TEN(name "4"), TEN(name "5"), TEN(name "6"), TEN(name "7"), TEN(name "8"), TEN(name "9")
#define FORTY(name) TEN(name), TEN(name "1"), TEN(name "2"), TEN(name "3")
#define SCALARS FORTY("s"), SIXTY("s")
#define VECTORS FORTY("v"), SIXTY("v"), FIFTY("v1"), SIXTY("v1"), FIFTY("v2"), "v250", "v251", "v252", "v253", "v254", "v255"

__gpu_kernel void crowded(unsigned *out) {
    unsigned values[16], sum = 0;
#pragma unroll
    for (int at = 0; at < 16; at++)
        __asm__ volatile("s_mov_b32 %0, %1" : "=s"(values[at]) : "i"(at));
    __asm__ volatile("" ::: SCALARS, VECTORS);
#pragma unroll
    for (int at = 0; at < 16; at++)
        __asm__ volatile("s_add_u32 %0, %0, %1" : "+s"(sum) : "s"(values[at]) : "scc");
    *out = sum;
}
