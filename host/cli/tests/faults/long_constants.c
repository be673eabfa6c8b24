#include <math.h>

#include "case.h"

APART double below_infinity(double x, double sign) { return INFINITY - copysign(x * x, sign); }
APART int is_small(double x, double sign) { return copysign(x * x, sign) < 0x1p63; }

CASE(long_constants) {
    double x = HIDDEN(double, 1.5) + lane, uniform = zero - 7.5;
    printf("%g %d\n", below_infinity(x, -x), is_small(x, x));
    printf("%lld\n", fabs(trunc(uniform)) < 0x1p63 ? (long long)trunc(uniform) : 0);
}
