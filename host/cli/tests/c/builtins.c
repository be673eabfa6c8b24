/* Every float builtin of clang, on every float type. It is both a kernel and a program for the CPU.
   A line has the thread, the operation, the digits of its type, how many units in the last place it
   may be off, and the result. */
#include <stdio.h>

#define NOINLINE __attribute__((noinline))
#define INFINITY __builtin_inf()

static const double INPUTS[][2] = {
    {0.5, 3},         {-0.75, 2},     {1, -0.0},          {-0.0, 1},     {2.5, -1.25},
    {-7.125, 3},      {9.875, 0.375}, {100.5, 7},         {0.0625, -2},  {3.5, 3.5},
    {INFINITY, 2},    {1.5, INFINITY}, {-INFINITY, -INFINITY}, {0, 0},   {__builtin_nan(""), 1},
    {-1000.25, 0.75},
};

static NOINLINE void show(int thread, const char *name, int digits, int units, double value) {
    printf("%d %s %d %d %.17g\n", thread, name, digits, units, value);
}

#define SHOW(name, units, value) show(thread, name, digits, units, (double)(value))
#define ONE(name, suffix, units) SHOW(#name, units, __builtin_##name##suffix(x))
#define TWO(name, suffix, units) SHOW(#name, units, __builtin_##name##suffix(x, y))

/* Those that `_Float16` has too. */
#define COMMON(s)                                                                               \
    ONE(sin, s, 1), ONE(cos, s, 1), ONE(tan, s, 1), ONE(asin, s, 1), ONE(acos, s, 1);           \
    ONE(atan, s, 1), ONE(sinh, s, 2), ONE(cosh, s, 2), ONE(tanh, s, 2), ONE(exp, s, 2);         \
    ONE(exp2, s, 2), ONE(exp10, s, 2), ONE(log, s, 2), ONE(log2, s, 2), ONE(log10, s, 2);       \
    ONE(sqrt, s, 0), ONE(floor, s, 0), ONE(ceil, s, 0), ONE(trunc, s, 0), ONE(round, s, 0);     \
    ONE(rint, s, 0), ONE(fabs, s, 0), TWO(pow, s, 1), TWO(atan2, s, 2), TWO(fmod, s, 0);        \
    TWO(copysign, s, 0), SHOW("ldexp", 0, __builtin_ldexp##s(x, thread - 8));                   \
    SHOW("divide", 0, x / y), SHOW("fma", 0, __builtin_fma##s(x, y, x));                        \
    int exponent;                                                                               \
    SHOW("frexp", 0, __builtin_frexp##s(x, &exponent));                                         \
    if (__builtin_isfinite(x))                                                                  \
        SHOW("exponent", 0, exponent), SHOW("to_int128", 0, (__int128)x);                       \
    SHOW("from_int128", 0, (__typeof__(x))((__int128)(thread - 9) * 1234567 << thread * 6))

#define OTHERS(s)                                                                               \
    ONE(asinh, s, 2), ONE(acosh, s, 2), ONE(atanh, s, 2), ONE(cbrt, s, 2), ONE(erf, s, 2);      \
    ONE(erfc, s, 3), ONE(expm1, s, 1), ONE(log1p, s, 1), ONE(lgamma, s, 4), ONE(tgamma, s, 6);  \
    ONE(nearbyint, s, 0), ONE(logb, s, 0), TWO(hypot, s, 1), TWO(fdim, s, 0);                   \
    TWO(remainder, s, 0), TWO(nextafter, s, 0), TWO(nexttoward, s, 0);                          \
    SHOW("powi", 0, __builtin_powi##s(x, thread - 5));                                          \
    SHOW("scalbn", 0, __builtin_scalbn##s(x, thread));                                          \
    SHOW("scalbln", 0, __builtin_scalbln##s(x, (long)thread << 40));                            \
    __typeof__(x) whole, sine, cosine;                                                          \
    SHOW("modf", 0, __builtin_modf##s(x, &whole)), SHOW("whole", 0, whole);                     \
    __builtin_sincos##s(x, &sine, &cosine), SHOW("sincos", 1, sine), SHOW("cosine", 1, cosine); \
    if (__builtin_isfinite(x) && x != 0 && y != 0) {                                            \
        ONE(lround, s, 0), ONE(llround, s, 0), ONE(lrint, s, 0), ONE(llrint, s, 0);             \
        ONE(ilogb, s, 0), SHOW("remquo", 0, __builtin_remquo##s(x, y, &exponent));              \
        SHOW("quotient", 0, exponent % 8);                                                      \
    }

/* With an infinite part, C leaves the other one open. */
#define COMPLEX(name, z)                                                                        \
    __builtin_isinf(__real__(z)) || __builtin_isinf(__imag__(z))                                \
        ? SHOW(name, 0, INFINITY)                                                               \
        : (SHOW(name, 2, __real__(z) + 0), SHOW(name, 2, __imag__(z) + 0))

#define COMPLEXES(type)                                                                         \
    _Complex type z = {x, y}, w = {y, (type)(thread % 3)}, product = z * w, quotient = z / w;   \
    COMPLEX("product", product), COMPLEX("quotient", quotient)

#define START(type, digits_of_type)                                                             \
    const int digits = digits_of_type;                                                          \
    type x = INPUTS[thread][0], y = INPUTS[thread][1]

#define VECTORS(type)                                                                           \
    typedef type triple __attribute__((ext_vector_type(3)));                                    \
    triple v = {x, y, x / 2}, power = __builtin_elementwise_pow(v, v.yzx);                      \
    triple tangent = __builtin_elementwise_tan(v), rest = __builtin_elementwise_fmod(v, v.yzx); \
    for (int lane = 0; lane < 3; lane++)                                                        \
    SHOW("pow3", 1, power[lane]), SHOW("tan3", 1, tangent[lane]), SHOW("fmod3", 0, rest[lane])

static NOINLINE void halves(int thread) {
    START(_Float16, 11);
    COMMON(f16);
    VECTORS(_Float16);
}

static NOINLINE void singles(int thread) {
    START(float, 24);
    COMMON(f);
    OTHERS(f);
    COMPLEXES(float);
    VECTORS(float);
    typedef _Float16 narrow __attribute__((ext_vector_type(3)));
    SHOW("narrowed", 0, __builtin_convertvector(v * -v.yzx, narrow).x);
}

static NOINLINE void doubles(int thread) {
    START(double, 53);
    COMMON();
    OTHERS();
    COMPLEXES(double);
    VECTORS(double);
    SHOW("cabs", 1, __builtin_cabs(z)), SHOW("carg", 1, __builtin_carg(z));
    SHOW("erfl", 2, __builtin_erfl(x)), SHOW("powl", 1, __builtin_powl(x, y));
}

#ifdef __AMDGPU__
#include <gpuintrin.h>

/* The CPU's library lacks these, so it gets them from wider operations. */
static void half_turns(double x, double *sine, double *cosine) {
    __builtin_sincospi(x, sine, cosine);
}
#define SHORT_COMPLEX _Complex _Float16
#else
static void half_turns(double x, double *sine, double *cosine) {
    long double angle = __builtin_remainderl(x, 2) * 3.141592653589793238462643383279502884L;
    *sine = __builtin_sinl(angle), *cosine = __builtin_cosl(angle);
}
#define SHORT_COMPLEX _Complex double
#endif

static void all(int thread) {
    halves(thread), singles(thread), doubles(thread);
    double sine, cosine;
    half_turns(thread * 0.6875 - 4.03125, &sine, &cosine);
    show(thread, "sinpi", 53, 2, sine), show(thread, "cospi", 53, 2, cosine);
    /* Here the usual formula's rounding error hides that there is no result. */
    show(thread, "acosh", 53, 0, __builtin_acosh(-6540.0 - 12 * thread));
    SHORT_COMPLEX z = {thread, 2}, w = {3, -thread}, quotient = z / w;
    show(thread, "short_quotient", 11, 1, (_Float16)__imag__ quotient);
}

#ifdef __AMDGPU__
__gpu_kernel void builtins(void) { all(__gpu_thread_id_x()); }
#else
int main(void) {
    for (int thread = 0; thread < 16; thread++)
        all(thread);
}
#endif
