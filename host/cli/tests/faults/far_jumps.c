#include "case.h"

#define TIMES_4(step) step step step step
#define STEPS TIMES_4(TIMES_4(TIMES_4(state = state * 0x2c9277b5 ^ (state >> 13) + 0xac564b05;)))
#define STAGE(n) if (state >> 11 & 1) { STEPS } else state ^= keys[n] + round;
#define STAGES(n) STAGE(n) STAGE(n + 1) STAGE(n + 2) STAGE(n + 3) STAGE(n + 4) STAGE(n + 5) STAGE(n + 6)
#define ALL_KEYS STAGES(0) STAGES(7) STAGES(14) STAGES(21) STAGES(28)

/* A leaf of over 128 KiB, whose loop cannot jump back with one instruction. The keys fill the
   scalar registers below the return address. */
APART unsigned stirred(unsigned state, unsigned rounds) {
    unsigned keys[35];
#pragma GCC unroll 35
    for (int n = 0; n < 35; n++) keys[n] = 7 * n + 3;
    for (unsigned round = 0; round < rounds; round++) {
#pragma GCC unroll 35
        for (int n = 0; n < 35; n++) keys[n] = keys[n] * keys[n / 2] + round;
        ALL_KEYS ALL_KEYS
    }
    return state;
}

CASE(far_jumps) { printf("%x\n", stirred(lane * 0x12345, HIDDEN(int, 3))); }
