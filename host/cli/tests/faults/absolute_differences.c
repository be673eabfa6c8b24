#include <stdlib.h>

#include "case.h"

/* The same in all lanes, but a conversion leaves it in a vector register. */
#define ROUNDED(factor) (int)((float)(zero + 50) * factor)

CASE(absolute_differences) {
    int limit = zero + 40, first = ROUNDED(0.3f), second = ROUNDED(0.7f) >> 2, other = limit >> 3;
    printf("%d\n", abs(first - limit) * lane);
    printf("%d\n", (second > other ? second - other : other - second) * lane);
    int8_t third = ROUNDED(1.1f), byte = limit;
    printf("%d\n", ((third > byte ? third : byte) - (third < byte ? third : byte)) * lane);
    printf("%d\n", (int)(1000 + lane) % (ROUNDED(0.9f) - 2 * limit));
}
