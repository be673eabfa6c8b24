/* Each round, every thread allocates in a seeded pattern. Then one asks for a quarter of the heap. */
#include <gpuintrin.h>
#include <stdio.h>
#include <stdlib.h>

#define HEAP (16 << 20)
#define MOST_BLOCKS 16384

static struct { unsigned *start, size; } blocks[MOST_BLOCKS];

static unsigned next(unsigned *state) { return (*state = *state * 1664525 + 1013904223) >> 8; }

/* Every thread keeps under half of its share, and marks both ends of each block. */
__gpu_kernel void play(unsigned seed, unsigned threads) {
    unsigned thread = __gpu_block_id_x() * __gpu_num_threads_x() + __gpu_thread_id_x();
    unsigned state = seed * 7919 + thread, slots = MOST_BLOCKS / threads, in_use = 0, pattern = seed % 4;
    __auto_type own = blocks + thread * slots;
    for (unsigned slot = 0; slot < slots; slot++) in_use += own[slot].size;
    for (unsigned step = 0; step < 6000 / threads; step++) {
        unsigned least = 16u << next(&state) % (seed % 3 * 4 + 3), size = (least + next(&state) % least) & ~3;
        __auto_type block = own + next(&state) % slots;
        unsigned mark = block - blocks, *start = block->start;
        if (start && (start[0] != mark || start[block->size / 4 - 1] != mark)) abort();
        if (in_use - block->size + size >= HEAP / 2 / threads || pattern == 3 && step % 4) size = 0;
        if (pattern == 0 && step % 50) {
            void *volatile scratch = malloc(size);
            free(scratch);
            continue;
        }
        if (pattern != 1 || !size) free(start), start = 0;
        if (size && !(start = realloc(start, size))) abort();
        if (size && (block->start && pattern == 1) && start[0] != mark) abort();
        if (size) start[0] = start[size / 4 - 1] = mark;
        in_use += size - block->size, block->start = start, block->size = size;
    }
}

__gpu_kernel void ask(unsigned size) {
    void *volatile block = malloc(size);
    puts(block ? "ok" : "null"), free(block);
}

__gpu_kernel void free_all(void) {
    for (unsigned at = __gpu_thread_id_x(); at < MOST_BLOCKS; at += __gpu_num_threads_x())
        free(blocks[at].start), blocks[at].start = 0, blocks[at].size = 0;
}

/* Appends to two blocks in turn, so that each is in the other's way. */
__gpu_kernel void append(unsigned size, unsigned count) {
    char *texts[2] = {0};
    for (unsigned len = 1000; len <= size; len += 1000) {
        for (unsigned which = 0; which < count; which++) {
            char *text = texts[which] = realloc(texts[which], len);
            if (!text || len > 1000 && text[len - 1001] != (char)(len / 1000 - 1)) abort();
            text[len - 1] = len / 1000;
        }
    }
    free(texts[0]), free(texts[1]);
}

__gpu_kernel void shrink(unsigned from, unsigned to) {
    char *volatile first = malloc(from), *volatile second = realloc(first, to), *volatile third = malloc(from - to);
    printf("%d %d\n", first && first == second, !!third), free(second), free(third);
}
