/* Uniform values that are set on a loop's first trip and read on every trip, and that are spilled in
   between. Others are spilled at the loop's top, where LLVM 22 takes the first ones for dead. Each
   set fills one vector register of a wave of 32. */
#include <gpuintrin.h>

#define TEN(tens)                                                                                  \
    "s" #tens "0", "s" #tens "1", "s" #tens "2", "s" #tens "3", "s" #tens "4", "s" #tens "5",      \
        "s" #tens "6", "s" #tens "7", "s" #tens "8", "s" #tens "9"
#define SPILL_EVERYTHING()                                                                         \
    __asm__ volatile("" ::: TEN(), TEN(1), TEN(2), TEN(3), TEN(4), TEN(5), TEN(6), TEN(7), TEN(8), \
                     TEN(9), "s100", "s101", "s102", "s103", "s104", "s105", "vcc")
#define SET(values, to)                                                                            \
    __asm__ volatile(".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n s_mov_b32 s\\n, " #to "\n.endr" \
                     : "={s[0:15]}"(values))
#define ADD(values, sum)                                                                           \
    __asm__ volatile(".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n v_add_nc_u32 %0, s\\n, %0\n.endr" \
                     : "+v"(sum) : "{s[0:15]}"(values))

typedef unsigned sixteen __attribute__((ext_vector_type(16)));

/* Made just where it is used, so that it takes no spill slot. */
static unsigned uniform(unsigned value) {
    __asm__ volatile("" : "+v"(value));
    return __builtin_amdgcn_readfirstlane(value);
}

__gpu_kernel void carry(unsigned *out) {
    unsigned trip = 0, sum = 0;
    sixteen kept, also_kept, passing, also_passing;
    __asm__ volatile("" : "+v"(trip), "+v"(out));
    do {
        SET(passing, 1);
        SET(also_passing, 1);
        SPILL_EVERYTHING();
        ADD(passing, sum);
        ADD(also_passing, sum);
        if (uniform(trip) == 0) {
            SET(kept, 1000);
            SET(also_kept, 1000);
        }
        SPILL_EVERYTHING();
        ADD(kept, sum);
        ADD(also_kept, sum);
    } while (uniform(++trip) < 3);
    *out = sum;
}
