#include "case.h"

APART int blend(const uint8_t *p) { return p[0] * p[1] + p[2] * p[3] / 8; }
APART int weighted(const uint8_t *p) { return p[0] * p[1] + (p[2] * p[3] << 1); }
APART int masked(const int8_t *p, int mask) { return p[0] * p[1] + (p[2] * p[3] ^ mask); }

CASE(byte_products) {
    uint8_t bytes[4] = {HIDDEN(int, 200), 17 + lane, HIDDEN(int, 99), 131 - lane};
    printf("%d %d %d\n", blend(bytes), weighted(bytes), masked((int8_t *)bytes, 0x55 + zero));
}
