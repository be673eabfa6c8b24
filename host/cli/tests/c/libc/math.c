/* Writes a `Row` for each call. The CPU's also say how far glibc is from a result of higher precision. */
#include "seeded.h"
#include <float.h>
#include <math.h>

enum { THREADS = 64 };

typedef struct {
    char name[16];
    double arguments[2], result, correction;
    int32_t error, digits;
} Row;

typedef struct {
    Random random;
    Row *rows;
    unsigned count, thread, round;
} Table;

/* The GPU's long double is a double. */
#ifdef __AMDGPU__
#define LONG(name) name##l
#define PRECISE(call) result
typedef long double Long;
#else
#define LONG(name) name
#define PRECISE(call) (call)
typedef double Long;
#endif

static const double SPECIAL[] = {0, 1, 2, 0.5, 2.5, 3, INFINITY, NAN, 1e-310, 1e-42, 100, 800, 1e30, 1e300, DBL_MAX, FLT_MAX};

__attribute__((noinline)) static double argument(Table *table) {
    Random *random = &table->random;
    double side = below(random, 3) ? 1 : -1, fraction = (next(random) >> 11) * 0x1p-53;
    if (table->round == 0) return side * SPECIAL[below(random, COUNT(SPECIAL))];
    int kind = below(random, 8), exponent = kind < 5 ? (int)below(random, 9) - 3 : kind < 7 ? (int)below(random, 60) - 30 : (int)below(random, 2000) - 1000;
    union { uint64_t bits; double value; } power = {(uint64_t)(1023 + exponent) << 52};
    return side * fraction * power.value;
}

__attribute__((noinline)) static void add(Table *table, const char *name, int digits, double x, double y, double result, double correction, int error) {
    Row *row = &table->rows[table->count++];
    *row = (Row){"", {x, y}, result, correction, error, digits};
    strcpy(row->name, name);
}

#define ROW(name, Real, call, precise) { \
    Real x = argument(table), y = argument(table), out = 0, other = 0; \
    int n = below(&table->random, 4) ? (int)below(&table->random, 80) - 40 : (int)below(&table->random, 5000) - 2500; \
    errno = 0; \
    double result = call; \
    int error = errno; \
    add(table, name, sizeof(Real) == 4 ? 24 : 53, x, y, result, PRECISE(precise) - result, error); \
}
#define FORMS(name, arguments, after, precise) \
    __attribute__((noinline)) static void test_##name(Table *table) { \
        ROW(#name "f", float, (name##f arguments after), precise) \
        ROW(#name, double, (name arguments after), precise) \
        ROW(#name "l", Long, (LONG(name) arguments after), precise) \
    }
#define NEAR(name, ...) FORMS(name, (__VA_ARGS__), , name##l(__VA_ARGS__))
#define EXACT(name, ...) FORMS(name, (__VA_ARGS__), , result)
/* `after` brings in a second result. */
#define PAIR(name, after, ...) FORMS(name, (__VA_ARGS__), after, result)
#define FITS(x) (x > -1e18 && x < 1e18 ? x : 0)

#define ALL(NEAR, EXACT, PAIR) \
    NEAR(acos, x) NEAR(asin, x) NEAR(atan, x) NEAR(atan2, x, y) NEAR(cos, x) NEAR(sin, x) NEAR(tan, x) \
    NEAR(acosh, x) NEAR(asinh, x) NEAR(atanh, x) NEAR(cosh, x) NEAR(sinh, x) NEAR(tanh, x) \
    NEAR(exp, x) NEAR(exp2, x) NEAR(exp10, x) NEAR(expm1, x) NEAR(log, x) NEAR(log2, x) NEAR(log10, x) NEAR(log1p, x) \
    NEAR(pow, x, y) NEAR(cbrt, x) NEAR(hypot, x, y) NEAR(erf, x) NEAR(erfc, x) NEAR(lgamma, x) NEAR(tgamma, x) \
    EXACT(sqrt, x) EXACT(ceil, x) EXACT(floor, x) EXACT(trunc, x) EXACT(round, x) EXACT(rint, x) EXACT(nearbyint, x) \
    EXACT(lrint, FITS(x)) EXACT(llrint, FITS(x)) EXACT(lround, FITS(x)) EXACT(llround, FITS(x)) \
    EXACT(fmod, x, y) EXACT(remainder, x, y) EXACT(ldexp, x, n) EXACT(scalbn, x, n) EXACT(scalbln, x, n % 2 ? n * 0x100000000 : n) \
    EXACT(ilogb, x) EXACT(logb, x) EXACT(nextafter, x, y) EXACT(nexttoward, x, y) EXACT(fabs, x) \
    EXACT(copysign, x, y) EXACT(fdim, x, y) EXACT(fmax, x, y ? y : 1) EXACT(fmin, x, y ? y : 1) EXACT(fma, x, y, -x * y) \
    PAIR(frexp, + 4 * n, x, &n) PAIR(modf, + 3 * out, x, &out) PAIR(remquo, + n % 8, x, y, (n = 0, &n))

ALL(NEAR, EXACT, PAIR)

#define SINCOS(name, Real, function) \
    ROW(name, Real, (function(x, &out, &other), n % 2 ? out : other), n % 2 ? sinl(x) : cosl(x))
#define BITS(Bits, value) ((union { __typeof__(value) real; Bits bits; }){value}.bits % 0xfffffffb)
#define PAYLOAD (const char *[]){"", "7", "0x7fffffff", "z", "-1", "12 "}[table->thread % 6]

static void test_others(Table *table) {
    SINCOS("sincosf", float, sincosf) SINCOS("sincos", double, sincos) SINCOS("sincosl", Long, LONG(sincos))
    ROW("nanf", double, BITS(uint32_t, nanf(PAYLOAD)), result)
    ROW("nan", double, BITS(uint64_t, nan(PAYLOAD)), result)
    ROW("nanl", double, BITS(uint64_t, LONG(nan)(PAYLOAD)), result)
    ROW("macros", double, fpclassify(x) + 8 * isinf(x) + 32 * !isnan(x) + 64 * !isfinite(x) + 128 * !isnormal(x) + 256 * !signbit(x)
        + 512 * (isgreater(x, y) + 2 * isgreaterequal(x, y) + 4 * isless(x, y) + 8 * islessequal(x, y) + 16 * islessgreater(x, y) + 32 * isunordered(x, y)), result)
    ROW("constants", double, ((double[]){M_E, M_LOG2E, M_LOG10E, M_LN2, M_LN10, M_PI, M_PI_2, M_PI_4, M_1_PI, M_2_PI, M_2_SQRTPI, M_SQRT2,
        M_SQRT1_2, HUGE_VAL, FP_ILOGB0, FP_ILOGBNAN})[table->thread % 16], result)
}

#define CALL(name, ...) test_##name(&table);

/* The second argument is the number of rounds. */
static void run(unsigned thread, char **argv) {
    Table table = {seeded(argv), malloc(200 * sizeof(Row)), 0, thread};
    table.random.state += thread;
    for (; table.round < atoi(argv[2]); table.round++, table.count = 0) {
        ALL(CALL, CALL, CALL) test_others(&table);
        fwrite(table.rows, sizeof(Row), table.count, stdout);
    }
}

int main(int argc, char **argv) {
#ifdef __AMDGPU__
    run(__builtin_amdgcn_workitem_id_x(), argv);
#else
    for (unsigned thread = 0; thread < THREADS; thread++) run(thread, argv);
#endif
}
