#include "case.h"

APART unsigned dice(unsigned state, unsigned char sides) { return (state >> 8) % sides; }
APART int bucket(int hash, short buckets) { return (hash >> 9) / buckets; }
APART uint64_t slot(uint64_t key, uint16_t slots) { return (key >> 40) % slots; }
APART int bytes(int8_t x, int8_t y) { return x / y; }
APART int halves(int16_t x, int16_t y) { return x / y; }
APART int64_t words(int32_t x, int32_t y) { return (int64_t)x / y; }
APART unsigned whole(unsigned x, unsigned y) { return x / y; }
__attribute__((minsize)) APART unsigned small(unsigned x) { return (x >> 8) % 3; }

CASE(division) {
    uint64_t sum = 0;
    unsigned state = lane;
    for (int round = 0; round < 300; round++) {
        state = state * 22695477 + 1;
        sum = sum * 31 + dice(state | 0xc0000000, 3 + lane) + bucket(state, 5 - 9 * lane);
        sum += slot((uint64_t)state << 32, 11) + small(state);
    }
    printf("%llx\n", (unsigned long long)sum);
    int minus_one = HIDDEN(int, -1);
    printf("%d %d\n", bytes(HIDDEN(int, INT8_MIN), minus_one), halves(HIDDEN(int, INT16_MIN), minus_one));
    printf("%lld\n", (long long)words(HIDDEN(int, INT32_MIN), minus_one));
    /* Their reciprocals may be rounded up. */
    static const unsigned divisors[] = {24683721, 24826401, 33294321, 46182445, 99882961, 104755300};
    for (int index = 0; index < 6; index++) printf("%u\n", whole(~lane, divisors[index]));
}
