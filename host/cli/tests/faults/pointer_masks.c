#include "case.h"

#ifdef __clang__
#define ROW_OF(place) __builtin_align_down(place, 16)
#else
#define ROW_OF(place) ((place) - (uintptr_t)(place) % 16)
#endif

/* Each reads or writes through a masked pointer, and then reads through the plain one. */
APART unsigned in_a_loop(const unsigned char *place, int count) {
    unsigned sum = *ROW_OF(place);
    if (sum) do sum = 3 * sum + *place, place += 16, sum ^= *ROW_OF(place); while (--count);
    return sum;
}

APART unsigned after_a_step(const unsigned char *place) { return *ROW_OF(place + 17) << 8 | place[17]; }

APART unsigned after_a_store(unsigned char *place) {
    place[1] = 1;
    *ROW_OF(place + 1) = 2;
    return place[1];
}

CASE(pointer_masks) {
    _Alignas(16) unsigned char bytes[128];
    for (int at = 0; at < 128; at++) bytes[at] = 7 * at + 1;
    unsigned char *place = bytes + HIDDEN(int, 5) + lane;
    printf("%x %x ", in_a_loop(place, HIDDEN(int, 4)), after_a_step(place));
    printf("%x\n", after_a_store(place));
}
