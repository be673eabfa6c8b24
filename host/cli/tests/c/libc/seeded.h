/* What the differential programs share. Each prints the same on a GPU as on the CPU with glibc. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef struct {
    uint64_t state;
} Random;

static inline uint64_t next(Random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static inline unsigned below(Random *random, unsigned limit) { return (unsigned)(next(random) >> 32) % limit; }

/* The first argument is the seed. */
static inline Random seeded(char **argv) { return (Random){strtoull(argv[1], 0, 10) << 32}; }

static inline int sign(int number) { return (number > 0) - (number < 0); }

/* Where `found` lies in `start`, or -1. */
static inline long place(const void *found, const void *start) {
    return found ? (const char *)found - (const char *)start : -1;
}

static inline unsigned digest(const void *bytes, size_t len) {
    unsigned hash = len;
    for (size_t at = 0; at < len; at++) hash = hash * 31 + ((const unsigned char *)bytes)[at];
    return hash;
}

/* Joins up to `most` of the pieces, which `|` separates. */
static inline char *compose(Random *random, char *to, const char *pieces, unsigned most) {
    unsigned count = 1, len = 0;
    for (const char *at = pieces; *at; at++) count += *at == '|';
    for (unsigned left = below(random, most + 1); left > 0; left--) {
        const char *at = pieces;
        for (unsigned skipped = below(random, count); skipped > 0; at++) skipped -= *at == '|';
        while (*at && *at != '|') to[len++] = *at++;
    }
    to[len] = 0;
    return to;
}

/* Prints a call, its result and errno. */
#define SHOW(call) (errno = 0, show(#call, (long)(call)))

__attribute__((noinline)) static void show(const char *call, long result) {
    printf("%s = %ld, errno %d\n", call, result, errno);
}
