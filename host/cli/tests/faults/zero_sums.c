#include "case.h"

typedef float pair __attribute__((vector_size(8)));

APART float inverse(float x) { return 1 / (0 - x); }
APART double doubled(double x) { return (0 - x) * 2; }
APART float summed(float x, float y) { return (-x + 0.0f) * y; }
APART float first(pair x) { return ((pair){0, 1} - x)[0] * x[1]; }

CASE(zero_sums) {
    float x = HIDDEN(float, 0);
    printf("%g %g %g %g\n", inverse(x), doubled(x), summed(x, 3 + lane), first((pair){x, 2 + lane}));
}
