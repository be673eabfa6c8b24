#include "case.h"

APART void fill(volatile int *cells, int count, int first) {
    volatile int own[8];
    for (int at = 0; at < 8; at++) own[at] = -1;
    for (int at = 0; at < count; at++) cells[at] = first + at + 1 + own[at & 7];
}

APART int sum(volatile int *cells, int count) {
    int total = 0;
    while (count--) total += cells[count];
    return total;
}

/* Each trip gives its array back, by either way out of the scope. */
APART int in_a_loop(int lane) {
    int before[3], total = 0;
    fill(before, 3, 100);
    for (int trip = 0; trip < 300; trip++) {
        int count = 1 + (trip * 7 + lane * 5) % 40, cells[count];
        fill(cells, count, trip);
        if ((trip + lane) % 3 == 0) continue;
        int more[count / 2 + 1];
        fill(more, count / 2 + 1, lane);
        total += sum(cells, count) + sum(more, count / 2 + 1);
    }
    fill(&lane, 1, 5);
    return total + sum(before, 3);
}

APART int nested(int depth, int lane) {
    int cells[depth + lane + 1];
    fill(cells, depth + lane + 1, depth);
    int below = depth ? nested(depth - 1, lane) : 0;
    return below + sum(cells, depth + lane + 1);
}

APART int aligned(int count) {
    int *first = (int *)__builtin_alloca(4 * count), *second = (int *)__builtin_alloca_with_align(4 * count, 8 * 256);
    fill(first, count, 1), fill(second, count, 1000);
    return sum(first, count) + sum(second, count) + HIDDEN(uintptr_t, (uintptr_t)second) % 256;
}

CASE(variable_arrays) {
    int count = 600 + lane + zero, cells[count], total = 0;
    fill(cells, count, 0);
    for (int trip = 0; trip < 100; trip++) total += aligned(50 + lane);
    printf("%u: %d %d %d %d\n", lane, in_a_loop(lane), nested(30, lane), total, sum(cells, count));
}
