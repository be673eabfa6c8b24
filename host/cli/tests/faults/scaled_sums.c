#include "case.h"

static const unsigned digits[] = {1, 5, 3, 7, 1, 2, 9, 1, 3, 5, 4, 1};

/* A value of each lane's own, plus several that all lanes share. */
CASE(scaled_sums) {
    const unsigned *d = digits + zero;
    unsigned place = lane * lane + d[0] * 16 + d[1] * 8 + d[2] * 4 + d[3] * 2;
    printf("%u\n", place * 2 + d[4]);
    place = (~lane << 1) + d[5] + d[6] * 2 + d[7] * 4 + d[8] * 8 + d[9] * 16;
    printf("%u\n", place);
    unsigned sum = lane ^ 5;
#pragma GCC unroll 12
    for (int i = 0; i < 12; i++) sum += d[i] * 4;
    printf("%u\n", sum);
    /* Addresses on the stack have 32 bits. */
    char bytes[400];
    for (int i = 0; i < 400 + zero; i++) bytes[i] = i;
    int *words = (int *)(bytes + lane) + d[0];
    short *halves = (short *)((long *)words + d[1]) + d[2];
    printf("%d\n", *(char *)((int *)((short *)((long *)halves + d[3]) + d[4]) + d[5]));
}
