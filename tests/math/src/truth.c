/* glibc's results in a wider type: `double` for a function of `float`, and `long double` for one of `double`. */
#define _GNU_SOURCE
#include <float.h>
#include <math.h>

/* The true result is `value + rest * unit`, where `unit` is that of its last place as a `double`. */
typedef struct {
    double value, rest, unit;
} Truth;

static Truth split(long double wide) {
    if (!isfinite(wide)) return (Truth){wide, 0, 1};
    double value = fmaxl(-DBL_MAX, fminl(wide, DBL_MAX)), size = fabs(value);
    /* Just below a power of two, the places are half as wide. */
    double below = fabsl(wide) < size || size == DBL_MAX ? nextafter(size, 0) : size;
    double unit = nextafter(below, INFINITY) - below;
    return (Truth){value, (wide - value) / unit, unit};
}

#define TRUTH(name, ...) \
    double single_##name(double x, double y) { (void)y; return name(__VA_ARGS__); } \
    Truth double_##name(double x, double y) { (void)y; return split(name##l(__VA_ARGS__)); }

TRUTH(sin, x) TRUTH(cos, x) TRUTH(tan, x) TRUTH(asin, x) TRUTH(acos, x) TRUTH(atan, x) TRUTH(atan2, x, y)
TRUTH(sinh, x) TRUTH(cosh, x) TRUTH(tanh, x) TRUTH(asinh, x) TRUTH(acosh, x) TRUTH(atanh, x)
TRUTH(exp, x) TRUTH(exp2, x) TRUTH(exp10, x) TRUTH(expm1, x) TRUTH(log, x) TRUTH(log2, x) TRUTH(log10, x) TRUTH(log1p, x)
TRUTH(pow, x, y) TRUTH(cbrt, x) TRUTH(hypot, x, y) TRUTH(erf, x) TRUTH(fmod, x, y)
TRUTH(erfc, x) TRUTH(lgamma, x) TRUTH(tgamma, x) TRUTH(remainder, x, y)
