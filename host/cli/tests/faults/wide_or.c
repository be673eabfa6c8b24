#include "case.h"

typedef unsigned pair __attribute__((vector_size(8)));

APART void marked(uint64_t *x) { *x |= 0xffffffff00000005; }
APART void without(uint64_t *x, unsigned y) { *x |= ~(uint64_t)y; }
APART void inverted(uint64_t *x, const int8_t *y) { *x = ~(uint64_t)(uint32_t)*y; }
APART void chosen(uint64_t *x, int which) { *x |= which ? -5 : -70; }
APART void lanes(pair *x) { *x |= (pair){6, -1}; }

CASE(wide_or) {
    uint64_t x[4];
    int8_t byte = HIDDEN(int, 3) - lane * 2;
    for (int i = 0; i < 4; i++) x[i] = HIDDEN(uint64_t, 0x1234567800000100) + lane;
    pair both = {lane, lane};
    marked(x), without(x + 1, 77 + lane), inverted(x + 2, &byte), chosen(x + 3, lane & 1), lanes(&both);
    for (int i = 0; i < 4; i++) printf("%llx ", (unsigned long long)x[i]);
    printf("%x %x\n", both[0], both[1]);
}
