// What expressions and programs in C use, on the GPU and on the CPU.
#include <stdarg.h>

typedef unsigned char u8;
typedef signed char i8;
typedef unsigned short u16;
typedef short i16;
typedef unsigned u32;
typedef int i32;
typedef unsigned long u64;
typedef long i64;
typedef unsigned __int128 u128;
typedef __int128 i128;
typedef _Float16 f16;
typedef float f32;
typedef double f64;

typedef struct {
    u128 u128[8]; i128 i128[8];
    u64 u64[8]; i64 i64[8]; f64 f64[8];
    u32 u32[8]; i32 i32[8]; f32 f32[8];
    u16 u16[8]; i16 i16[8]; f16 f16[8];
    u8 u8[8]; i8 i8[8];
} Inputs;

typedef union {
    u128 u128; i128 i128;
    u64 u64; i64 i64; f64 f64;
    u32 u32; i32 i32; f32 f32;
    u16 u16; i16 i16; f16 f16;
    u8 u8; i8 i8;
} Slot;

#define INLINE static inline __attribute__((always_inline))

// Uniform numbers that the compiler does not know.
static volatile u32 knobs[8] = {0, 1, 2, 3, 4, 5, 6, 7};
#define knob(index) knobs[index]

// Its result is made in this place, and from nothing that the compiler knows.
INLINE u64 opaque(volatile u64 value) { return value; }

#define HIDE(function) ({ __typeof__(function) *volatile hidden = function; hidden; })

// The knob keeps the loop from being unrolled.
#define ARRAY(name, type, len, first) \
    type name[len];                   \
    for (u32 index = 0, end = len * knob(1); index < end; index++) name[index] = first + index * 7

INLINE u32 hash_of_wide(u64 value) { return value ^ value >> 32; }

// A NaN's bits may differ between processors.
INLINE u32 hash_of_float(f64 value) {
    return value != value ? 1 : hash_of_wide((Slot){.f64 = value}.u64);
}

#ifdef __AMDGCN__
#define ON_GPU 1

#define KERNEL(name, function, row)                                              \
    __attribute__((amdgpu_kernel, visibility("protected")))                      \
    void name(const Inputs *restrict inputs, Slot *restrict out) {               \
        function(inputs + row * SLOTS, out + row * SLOTS);                       \
    }
#define KERNELS(function)                                                        \
    KERNEL(function##_uniform, function, __builtin_amdgcn_workgroup_id_x())      \
    KERNEL(function##_per_lane, function, __builtin_amdgcn_workitem_id_x())

#else
#define ON_GPU 0
#define KERNELS(function)
#include <stdio.h>

// Writes the slots of each row to standard output.
static void run(void function(const Inputs *, Slot *), int rows) {
    static Inputs inputs[256][SLOTS];
    static size_t rows_read;
    if (!rows_read) rows_read = fread(inputs, sizeof *inputs, 256, fopen("inputs.bin", "rb"));
    for (int row = 0; row < rows; row++) {
        Slot out[SLOTS] = {0};
        function(inputs[row], out);
        fwrite(out, sizeof out, 1, stdout);
    }
}
#endif
