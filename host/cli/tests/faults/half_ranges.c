#include "case.h"

APART double top_byte(int x) { return (_Float16)(x & 0x7f000000); }
APART float shifted(unsigned char x) { return (_Float16)((unsigned)x << 12); }
APART float by_way_of_float(unsigned long x) { return (_Float16)(float)(x & 0x3ff00000); }

CASE(half_ranges) {
    int x = HIDDEN(int, 0x1100000f) + lane;
    printf("%g %g %g\n", top_byte(x), shifted(x), by_way_of_float(x));
}
