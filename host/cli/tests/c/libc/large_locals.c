/* Locals beyond any GPU's stack, of fixed and of variable size. */
#include "seeded.h"

static _Thread_local char own[300000];

__attribute__((noinline)) static unsigned fill(char *bytes, size_t len, int salt) {
    for (size_t at = 0; at < len; at += 997) bytes[at] = at * 7 + salt;
    return salt;
}

__attribute__((noinline)) static unsigned sum(const char *bytes, size_t len) {
    unsigned total = 0;
    for (size_t at = 0; at < len; at += 997) total = total * 31 + bytes[at];
    return total;
}

static unsigned mebibyte(int salt) {
    _Alignas(4096) char bytes[1 << 20];
    fill(bytes, sizeof bytes, salt);
    if (salt % 2) return sum(bytes, 5000);
    return sum(bytes, sizeof bytes) + (uintptr_t)bytes % 4096;
}

static unsigned recurse(int depth) {
    char bytes[20000];
    fill(bytes, sizeof bytes, depth);
    return (depth ? recurse(depth - 1) : 0) * 3 + sum(bytes, sizeof bytes);
}

/* Without its scopes' ends, this would take the heap many times over. */
static unsigned in_scopes(Random *random) {
    char outer[400000 + below(random, 9)];
    unsigned total = fill(outer, sizeof outer, 1);
    for (int round = 0; round < 40; round++) {
        char inner[round % 3 ? 900000 + round : 50];
        fill(inner, sizeof inner, round);
        if (round % 5 == 0) continue;
        total += sum(inner, sizeof inner);
    }
    return total + sum(outer, sizeof outer);
}

static unsigned until_return(int count) {
    char *all[8];
    unsigned total = 0;
    for (int at = 0; at < count; at++) fill(all[at] = __builtin_alloca(70000), 70000, at);
    for (int at = 0; at < count; at++) total += sum(all[at], 70000);
    return total;
}

/* The choice of a place for the first array must not leave the others without one. */
__attribute__((noinline)) static unsigned mixed(int len) {
    char large[70000], variable[len];
    unsigned total = fill(large, sizeof large, 1) + fill(variable, len, 2);
    for (int round = 0; round < len; round++) {
        char small[40];
        total += fill(small, sizeof small, round) + sum(small, sizeof small);
    }
    return total + sum(large, sizeof large) + sum(variable, len);
}

static int descend(int depth) {
    volatile int own = depth;
    return depth ? descend(depth - 1) + own : 0;
}

int main(int argc, char **argv) {
    Random random = seeded(argv);
    unsigned total = fill(own, sizeof own, 3);
    for (int round = 0; round < 12; round++) total += mebibyte(round) + until_return(8);
    printf("%x %x %x %x", total, recurse(60), in_scopes(&random), sum(own, sizeof own));
    printf(" %x %d\n", mixed(3 + argc), descend(2000));
}
