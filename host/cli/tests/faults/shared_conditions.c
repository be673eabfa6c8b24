#include "case.h"

ON_DEVICE static float values[LANES][40], sums[LANES][200];

/* A comparison of 64 bits decides both a branch and a loop's end. */
APART void windows(const float *from, float *to, long widths) {
    for (long width = 2; width <= widths; width++)
        for (long start = 1; start <= width + 5; start++) {
            long end = start < width ? width : start;
            float sum = 0;
            if (start <= width) {
                long at = start;
                do sum += from[at];
                while (++at < end);
            }
            to[start * width] = sum;
        }
}

CASE(shared_conditions) {
    for (int i = 0; i < 40; i++) values[lane][i] = i + lane;
    windows(values[lane], sums[lane], HIDDEN(long, 6));
    for (int i = 0; i < 70; i += 6) printf("%g ", sums[lane][i]);
    printf("\n");
}
