/* What Rust cannot express: half floats, packed vectors, LDS and device-scope atomics.
 * The tests compile each CASE for the CPU too, and compare. */

typedef unsigned long u64;
typedef unsigned u32;
typedef _Float16 half;
#define VECTOR(name, type, count) typedef type name __attribute__((ext_vector_type(count)))
VECTOR(half4, half, 4);
VECTOR(float2, float, 2);
VECTOR(short4, short, 4);
VECTOR(ushort4, unsigned short, 4);
VECTOR(char8, signed char, 8);
VECTOR(uchar8, unsigned char, 8);
VECTOR(uint16, u32, 16);

#define AS(type, value) (((union { __typeof__(value) from; type to; }){value}).to)
#define EACH(operation) __builtin_elementwise_##operation
#define GROUP 96

static u64 mix(u64 hash, u64 value) { return ((hash << 23 | hash >> 41) ^ value) * 0x9e3779b97f4a7c15; }

/* C does not say which NaN an operation gives. */
static u64 bits(double value) { return value != value ? 1 : AS(u64, value); }
static u64 halves(half4 v) { return mix(mix(mix(bits(v.x), bits(v.y)), bits(v.z)), bits(v.w)); }
static u64 floats(float2 v) { return mix(bits(v.x), bits(v.y)); }

#ifdef __AMDGCN__
#define KERNEL __attribute__((amdgpu_kernel, visibility("protected"))) void
#define GLOBAL __attribute__((address_space(1)))
#define LOCAL __attribute__((address_space(3), loader_uninitialized))
#define LANE __builtin_amdgcn_workitem_id_x()
#define THREAD (__builtin_amdgcn_workgroup_id_x() * GROUP + LANE)
#define RUN(kernel, name, at) \
    KERNEL kernel(const GLOBAL u64 *restrict in, GLOBAL u64 *restrict out) { \
        out[at] = name##_case(in[3 * at], in[3 * at + 1], in[3 * at + 2]); \
    }
#define CASE(name) \
    static u64 name##_case(u64, u64, u64); \
    RUN(name, name, THREAD) \
    RUN(name##_uniform, name, __builtin_amdgcn_workgroup_id_x()) \
    static __attribute__((always_inline)) u64 name##_case(u64 a, u64 b, u64 c)
#else
#define CASE(name) u64 name(u64 a, u64 b, u64 c)
#endif

CASE(half_arithmetic) {
    half4 x = AS(half4, a), y = AS(half4, b), z = AS(half4, c);
    half4 sum = x + y.wzyx, product = -x * z.yxwz, quotient = x / y, scaled = z * (half)2;
    half single = x.y - y.w;
    u64 hash = mix(mix(halves(sum), halves(product)), mix(halves(quotient), halves(scaled)));
    hash = mix(hash, mix(halves(EACH(floor)(x)), halves(EACH(abs)(y))));
    return mix(mix(hash, bits(single)), AS(u64, x < z));
}

CASE(half_conversions) {
    half4 x = AS(half4, a), y = {(half)AS(float2, b).x, (half)AS(float2, b).y, (half)(short)c, (half)(unsigned short)(c >> 16)};
    float fused = __builtin_fmaf(x.y, AS(float2, c).x, -(float)x.z);
    int whole = x.w > -30000 && x.w < 30000 ? (short)x.w : 0;
    return mix(mix(halves(y), bits(fused)), whole);
}

CASE(float_pairs) {
    float2 x = AS(float2, a), y = AS(float2, b), z = AS(float2, c);
    u64 hash = mix(floats(x + y.yx), floats(-x * z.yy));
    hash = mix(hash, mix(floats(EACH(fma)(x, y, -z)), floats(x * 0.5f)));
    return mix(hash, floats(z + (float2){1, 0}));
}

CASE(float_parts) {
    int exponent = 0, narrow_exponent = 0;
    double x = AS(double, a), fraction = __builtin_frexp(x, &exponent);
    float y = AS(float2, b).x, narrow_fraction = __builtin_frexpf(y, &narrow_exponent);
    u64 hash = mix(bits(fraction), __builtin_isfinite(x) ? exponent : 0);
    hash = mix(hash, mix(bits(narrow_fraction), __builtin_isfinite(y) ? narrow_exponent : 0));
    hash = mix(hash, mix(bits(__builtin_ldexp(x, (short)c % 2200)), bits(__builtin_ldexpf(y, (short)c % 300))));
    hash = mix(hash, __builtin_isfpclass(x, 0x0a9) + 2 * __builtin_isfpclass(y, 0x256) + 4 * __builtin_isfpclass(AS(half4, c).y, 0x134));
    return hash;
}

CASE(short_vectors) {
    ushort4 x = AS(ushort4, a), y = AS(ushort4, b), n = AS(ushort4, c) & (ushort4)15;
    short4 s = AS(short4, a), t = AS(short4, c);
    u64 hash = mix(AS(u64, x * y.yxwz + n), AS(u64, x - (ushort4)3));
    hash = mix(hash, mix(AS(u64, x << n), mix(AS(u64, y >> n), AS(u64, s >> AS(short4, n)))));
    hash = mix(hash, mix(AS(u64, EACH(add_sat)(s, t)), AS(u64, EACH(sub_sat)(x, y))));
    return mix(hash, mix(AS(u64, EACH(min)(s, t.wzyx)), AS(u64, EACH(max)(x, y))));
}

CASE(byte_vectors) {
    uchar8 x = AS(uchar8, a), y = AS(uchar8, b);
    char8 s = AS(char8, a), t = AS(char8, c);
    u32 dot = c;
    int signed_dot = b & 0xffff;
    for (int at = 0; at < 4; at++) dot += x[at] * y[at], signed_dot += s[at] * t[at];
    u64 hash = mix(AS(u64, x + y.s31207564), AS(u64, x * y));
    hash = mix(hash, mix(AS(u64, EACH(max)(s, t)), AS(u64, s >> (char8)2)));
    return mix(hash, mix(dot, signed_dot));
}

CASE(indexed_registers) {
    uint16 values;
    for (int at = 0; at < 16; at++) values[at] = a * (at + 3) >> 7;
    values[b % 16] = c;
    return mix(values[c % 16], values[(a >> 8) % 16]);
}

#ifdef __AMDGCN__
static void barrier(void) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

static LOCAL u64 shared_words[GROUP];
static LOCAL short shared_shorts[GROUP];
static LOCAL u32 shared_bins[8];

static __attribute__((noinline)) u64 through_any_pointer(const u64 *pointer) { return *pointer; }

/* Each thread gets the value of its mirror image, sums of others, and the size of a bin. */
KERNEL exchange(const GLOBAL u64 *in, GLOBAL u64 *out) {
    u64 value = in[THREAD];
    shared_words[LANE] = value;
    shared_shorts[LANE] = value;
    if (LANE < 8) shared_bins[LANE] = 0;
    barrier();
    __scoped_atomic_fetch_add(&shared_bins[value % 8], 2, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
    u32 old = 0;
    while (!__scoped_atomic_compare_exchange_n(&shared_bins[value % 8], &old, old - 1, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP)) {}
    barrier();
    out[4 * THREAD] = through_any_pointer(value % 2 ? (u64 *)&shared_words[GROUP - 1 - LANE] : (u64 *)&in[THREAD]);
    out[4 * THREAD + 1] = shared_words[LANE % 16] + shared_words[LANE % 16 + 64];
    out[4 * THREAD + 2] = shared_shorts[LANE / 2];
    out[4 * THREAD + 3] = shared_bins[LANE % 8];
}

#define UNIFORM(word) ((u64)(u32)__builtin_amdgcn_readfirstlane(word))
#define SCALAR_LOAD(result, address) \
    __asm__ volatile("s_load_dword %0, %1, 0\ns_waitcnt lgkmcnt(0)" \
                     : "=s"(result) : "s"(UNIFORM((u32)(address >> 32)) << 32 | UNIFORM((u32)address)))

/* Reads a word with the scalar unit before and after the host's interrupt handler has run. */
KERNEL interrupt(u64 address, GLOBAL u32 *seen) {
    SCALAR_LOAD(seen[0], address);
    __builtin_amdgcn_s_sendmsg(1, 77);
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "");
    SCALAR_LOAD(seen[1], address);
}

/* A power of two has an exact reciprocal, even from the approximate instruction. */
KERNEL reciprocal(GLOBAL float *out, float x) { *out = __builtin_amdgcn_rcpf(-__builtin_fabsf(x)); }

#if defined(__gfx90a__) || defined(__gfx1030__)
#ifdef __gfx90a__
#define OLD_MULTIPLY_ADD "v_mad_f32"
#else
#define OLD_MULTIPLY_ADD "v_fma_legacy_f32"
#endif
KERNEL old_multiply_add(GLOBAL float *values) {
    __asm__(OLD_MULTIPLY_ADD " %0, %1, %2, %3" : "=v"(values[0]) : "v"(values[0]), "v"(values[1]), "v"(values[2]));
}
#endif

KERNEL halve(GLOBAL float *values) { values[LANE] *= 0.5f; }

KERNEL read_lds(GLOBAL u64 *out, u64 index) { *out = ((volatile __attribute__((address_space(3))) u64 *)shared_words)[index]; }

/* The compiler turns this into one atomic operation for each wave, and a scan across its lanes. */
KERNEL reserve(const GLOBAL u32 *sizes, GLOBAL u32 *total, GLOBAL u32 *starts) {
    u32 size = sizes[THREAD];
    if (size != 0) starts[THREAD] = __scoped_atomic_fetch_add(total, size, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}
#endif
