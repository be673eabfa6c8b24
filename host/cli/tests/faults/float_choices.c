#include "case.h"

APART double at_most_zero(double x) { return x < 0 ? x : 0; }
APART float at_least_zero(float x) { return x > -0.0f ? x : -0.0f; }
APART float clamped(float x) {
    float low = x < 0 ? x : 0;
    return low < -1 ? -1 : low;
}

CASE(float_choices) {
    float x = HIDDEN(float, lane & 1 ? 0.0f : -0.0f);
    printf("%g %g %g\n", at_most_zero(x), at_least_zero(x), clamped(x));
}
