#include "case.h"

APART double cross(double a, double b, double c, double d) { return a * d - b * c; }
APART float error(float x) { return x * x - (float)((double)x * x); }

CASE(unfused) {
    double x = HIDDEN(double, 0.1) * (3 + lane), y = HIDDEN(double, 0.7);
    printf("%a %a\n", cross(x, HIDDEN(double, x), y, HIDDEN(double, y)), error(x));
}
