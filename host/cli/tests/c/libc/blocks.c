/* The functions that take many bytes at a time: in each kind of memory, at each alignment, short and long. */
#include "seeded.h"

enum { ROOM = 333 };

#ifdef __AMDGPU__
#define SHARED static __attribute__((address_space(3), loader_uninitialized))
#else
#define SHARED static
#endif

/* Each kind of memory gets code of its own, which knows where its pointers lead. */
#define INLINED static inline __attribute__((always_inline))

INLINED void searches(Random *random, char *left, char *right) {
    unsigned len = below(random, below(random, 3) ? 24 : 300), limit = below(random, len + 9);
    /* The strings often end with their variables. */
    left += below(random, 2) ? ROOM - 1 - len : below(random, 32);
    right += below(random, 2) ? ROOM - 1 - len : below(random, 32);
    for (unsigned at = 0; at < len; at++) left[at] = right[at] = "\1\14\177\200\201\377a"[below(random, 7)];
    left[len] = right[len] = 0;
    char odd = "\0#\376"[below(random, 3)];
    if (len && below(random, 3)) (below(random, 2) ? left : right)[below(random, len)] = odd;
    printf("%u %u: %zu %zu %ld %ld %ld, %d %d %d\n", len, limit, strlen(left), strnlen(left, limit), place(strchr(left, odd), left),
           place(memchr(left, odd, len), left), place(memchr(left, 0, SIZE_MAX / 2), left),
           sign(strcmp(left, right)), sign(strncmp(left, right, limit)), sign(memcmp(left, right, len)));
}

INLINED void copies(Random *random, char *to, char *from) {
    for (unsigned at = 0; at < ROOM; at++) to[at] = at, from[at] = ~at * 3;
    unsigned len = below(random, below(random, 2) ? 20 : 260), first = below(random, 70), second = below(random, 70);
    memcpy(to + first, from + second, len);
    unsigned copied = digest(to, ROOM);
    memmove(to + second, to + first, len);
    unsigned moved = digest(to, ROOM);
    memmove(from + first, to + second, len);
    memset(to + first, below(random, 512), len);
    printf("%u %u %u: %x %x %x %x\n", len, first, second, copied, moved, digest(from, ROOM), digest(to, ROOM));
}

#define KIND(name, preparation, first, second) \
    __attribute__((noinline)) static void name(Random *random) { \
        preparation; \
        searches(random, (char *)(first), (char *)(second)); \
        copies(random, (char *)(first), (char *)(second)); \
    }

static char statics[2][ROOM], *heap;
SHARED char shared[ROOM];

KIND(in_statics, , statics[0], statics[1])
KIND(on_the_heap, , heap, heap + ROOM)
KIND(on_the_stack, char locals[2][ROOM], locals[0], locals[1])
KIND(in_shared_memory, char local[ROOM], shared, local)
KIND(from_shared_memory, , statics[0], shared)

/* A word is larger than these variables, whose stores must still arrive before it is read. */
__attribute__((noinline)) static int in_small_variables(char letter) {
    char text[6] = "abcde", other[6] = "abcde";
    text[4] = letter;
    int order = sign(strcmp(text, other));
    text[4] = other[4] = 'x';
    return 3 * order + sign(strcmp(text, other));
}

__attribute__((noinline)) static void with_constant_lengths(int byte) {
    static char large[2][5003];
    memset(large[0] + 1, byte, 5001);
    for (int at = 0; at < 5003; at += 7) large[0][at] = at;
    memcpy(large[1] + 2, large[0], 4999);
    memmove(large[1] + 5, large[1], 3001);
    memmove(large[0], large[0] + 9, 1025);
    printf("%x\n", digest(large, sizeof large));
}

int main(int argc, char **argv) {
    Random random = seeded(argv);
    heap = malloc(2 * ROOM);
    for (int round = 0; round < 60; round++) {
        in_statics(&random), on_the_heap(&random), on_the_stack(&random), in_shared_memory(&random), from_shared_memory(&random);
        printf("%d\n", in_small_variables("aez"[round % 3]));
    }
    with_constant_lengths(below(&random, 256));
}
