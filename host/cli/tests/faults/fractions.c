#include <math.h>

#include "case.h"

APART float single(float x) { return isnan(x) ? x : fminf(x - floorf(x), 0x1.fffffep-1f); }
APART double twice(double x) { return x == x ? fmin(x - floor(x), 0x1.fffffffffffffp-1) : x; }

CASE(fractions) {
    double x = HIDDEN(double, ((double[]){INFINITY, -INFINITY, -1e-30, 2.75}[lane]));
    printf("%a %a\n", single(x), twice(x));
}
