/* wavelibc's <math.h>. */
#ifndef WAVELIBC_MATH_H
#define WAVELIBC_MATH_H

#include <features.h>

#define HUGE_VAL __builtin_huge_val()

#if __WAVELIBC_C >= 1999
typedef float float_t;
typedef double double_t;

#define HUGE_VALF __builtin_huge_valf()
#define HUGE_VALL __builtin_huge_vall()
#ifndef INFINITY
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#endif

#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define FP_FAST_FMA 1
#define FP_FAST_FMAF 1
#define FP_FAST_FMAL 1
#define FP_ILOGB0 (-2147483647 - 1)
#define FP_ILOGBNAN (-2147483647 - 1)
#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define math_errhandling MATH_ERRNO
#endif

#if __WAVELIBC_DEFAULT || __WAVELIBC_XOPEN
#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476
#endif

#if !defined __cplusplus && (__WAVELIBC_C >= 1999 || __WAVELIBC_XOPEN)
#define isnan(x) __builtin_isnan(x)
#endif
#if !defined __cplusplus && __WAVELIBC_C >= 1999
#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)
#define isinf(x) __builtin_isinf_sign(x)
#define isfinite(x) __builtin_isfinite(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)
#define isgreater(x, y) __builtin_isgreater(x, y)
#define isgreaterequal(x, y) __builtin_isgreaterequal(x, y)
#define isless(x, y) __builtin_isless(x, y)
#define islessequal(x, y) __builtin_islessequal(x, y)
#define islessgreater(x, y) __builtin_islessgreater(x, y)
#define isunordered(x, y) __builtin_isunordered(x, y)
#endif

#ifdef __cplusplus
extern "C" {
#endif
/* Generated from builtins/src/libc/math.rs */
double acos(double);
double asin(double);
double atan(double);
double atan2(double, double);
double cos(double);
double sin(double);
double tan(double);
double cosh(double);
double sinh(double);
double tanh(double);
double exp(double);
double log(double);
double log10(double);
double pow(double, double);
double sqrt(double);
double ceil(double);
double floor(double);
double fmod(double, double);
double modf(double, double *);
double frexp(double, int *);
double ldexp(double, int);
double fabs(double);
#if __WAVELIBC_C >= 1999
float acosf(float);
long double acosl(long double);
float asinf(float);
long double asinl(long double);
float atanf(float);
long double atanl(long double);
float atan2f(float, float);
long double atan2l(long double, long double);
float cosf(float);
long double cosl(long double);
float sinf(float);
long double sinl(long double);
float tanf(float);
long double tanl(long double);
float acoshf(float);
long double acoshl(long double);
float asinhf(float);
long double asinhl(long double);
float atanhf(float);
long double atanhl(long double);
float coshf(float);
long double coshl(long double);
float sinhf(float);
long double sinhl(long double);
float tanhf(float);
long double tanhl(long double);
float expf(float);
long double expl(long double);
double exp2(double);
float exp2f(float);
long double exp2l(long double);
float expm1f(float);
long double expm1l(long double);
float logf(float);
long double logl(long double);
double log2(double);
float log2f(float);
long double log2l(long double);
float log10f(float);
long double log10l(long double);
float log1pf(float);
long double log1pl(long double);
float powf(float, float);
long double powl(long double, long double);
float sqrtf(float);
long double sqrtl(long double);
float cbrtf(float);
long double cbrtl(long double);
float hypotf(float, float);
long double hypotl(long double, long double);
float erff(float);
long double erfl(long double);
float erfcf(float);
long double erfcl(long double);
float lgammaf(float);
long double lgammal(long double);
double tgamma(double);
float tgammaf(float);
long double tgammal(long double);
float ceilf(float);
long double ceill(long double);
float floorf(float);
long double floorl(long double);
double trunc(double);
float truncf(float);
long double truncl(long double);
double round(double);
float roundf(float);
long double roundl(long double);
float rintf(float);
long double rintl(long double);
double nearbyint(double);
float nearbyintf(float);
long double nearbyintl(long double);
long lrint(double);
long lrintf(float);
long lrintl(long double);
__extension__ long long llrint(double);
__extension__ long long llrintf(float);
__extension__ long long llrintl(long double);
long lround(double);
long lroundf(float);
long lroundl(long double);
__extension__ long long llround(double);
__extension__ long long llroundf(float);
__extension__ long long llroundl(long double);
float fmodf(float, float);
long double fmodl(long double, long double);
float remainderf(float, float);
long double remainderl(long double, long double);
double remquo(double, double, int *);
float remquof(float, float, int *);
long double remquol(long double, long double, int *);
float modff(float, float *);
long double modfl(long double, long double *);
float frexpf(float, int *);
long double frexpl(long double, int *);
float ldexpf(float, int);
long double ldexpl(long double, int);
double scalbn(double, int);
float scalbnf(float, int);
long double scalbnl(long double, int);
double scalbln(double, long);
float scalblnf(float, long);
long double scalblnl(long double, long);
int ilogbf(float);
int ilogbl(long double);
float logbf(float);
long double logbl(long double);
float nextafterf(float, float);
long double nextafterl(long double, long double);
double nexttoward(double, long double);
float nexttowardf(float, long double);
long double nexttowardl(long double, long double);
float fabsf(float);
long double fabsl(long double);
double copysign(double, double);
float copysignf(float, float);
long double copysignl(long double, long double);
double fdim(double, double);
float fdimf(float, float);
long double fdiml(long double, long double);
double fmax(double, double);
float fmaxf(float, float);
long double fmaxl(long double, long double);
double fmin(double, double);
float fminf(float, float);
long double fminl(long double, long double);
double fma(double, double, double);
float fmaf(float, float, float);
long double fmal(long double, long double, long double);
double nan(const char *);
float nanf(const char *);
long double nanl(const char *);
#endif
#if __WAVELIBC_C >= 1999 || __WAVELIBC_XOPEN
double hypot(double, double);
double erf(double);
double erfc(double);
double lgamma(double);
#endif
#if __WAVELIBC_C >= 1999 || __WAVELIBC_XOPEN >= 420
double acosh(double);
double asinh(double);
double atanh(double);
double expm1(double);
double log1p(double);
double cbrt(double);
double rint(double);
double remainder(double, double);
int ilogb(double);
double logb(double);
double nextafter(double, double);
#endif
#if __WAVELIBC_C >= 2023
double exp10(double);
float exp10f(float);
long double exp10l(long double);
#endif
#if __WAVELIBC_GNU
void sincos(double, double *, double *);
void sincosf(float, float *, float *);
void sincosl(long double, long double *, long double *);
#endif
/* End of what is generated. */
#ifdef __cplusplus
}
#endif

#ifdef __cplusplus
#include <stdlib.h>
#include <wavelibc/float_overloads.h>

/* Adding a float turns an integer into one, and keeps the sign of a zero. */
template <class _Real> int fpclassify(_Real __x) { return __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, __x + -0.0f); }
template <class _Real> bool isfinite(_Real __x) { return __builtin_isfinite(__x + -0.0f); }
template <class _Real> bool isinf(_Real __x) { return __builtin_isinf(__x + -0.0f); }
template <class _Real> bool isnan(_Real __x) { return __builtin_isnan(__x + -0.0f); }
template <class _Real> bool isnormal(_Real __x) { return __builtin_isnormal(__x + -0.0f); }
template <class _Real> bool signbit(_Real __x) { return __builtin_signbit(__x + -0.0f); }
template <class _X, class _Y> bool isgreater(_X __x, _Y __y) { return __builtin_isgreater(__x + -0.0, __y + -0.0); }
template <class _X, class _Y> bool isgreaterequal(_X __x, _Y __y) { return __builtin_isgreaterequal(__x + -0.0, __y + -0.0); }
template <class _X, class _Y> bool isless(_X __x, _Y __y) { return __builtin_isless(__x + -0.0, __y + -0.0); }
template <class _X, class _Y> bool islessequal(_X __x, _Y __y) { return __builtin_islessequal(__x + -0.0, __y + -0.0); }
template <class _X, class _Y> bool islessgreater(_X __x, _Y __y) { return __builtin_islessgreater(__x + -0.0, __y + -0.0); }
template <class _X, class _Y> bool isunordered(_X __x, _Y __y) { return __builtin_isunordered(__x + -0.0, __y + -0.0); }
#endif

#endif
