#include "case.h"

APART int overflows(uint64_t x, uint64_t y, uint32_t more) {
    uint64_t sum;
    return __builtin_add_overflow(x * y, (uint64_t)more, &sum) + (int)(sum << 1);
}
APART uint64_t never_zero(uint64_t x, uint64_t y) { return x * y + 1 ? x * y + 1 : 9; }

CASE(carries) {
    uint64_t x = HIDDEN(uint64_t, 0xfffffffe90000000), y = HIDDEN(uint64_t, -3) - lane, sum;
    printf("%d %llx\n", overflows(x, y, 7 + lane), (unsigned long long)never_zero(x, y));
    int is_over = __builtin_add_overflow(x * y, (uint64_t)HIDDEN(unsigned, 5), &sum);
    printf("%d %llx\n", is_over, (unsigned long long)sum);
}
