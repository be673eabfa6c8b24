/* setjmp and longjmp in many shapes. With several threads, each takes its own way through them. */
#include "seeded.h"
#include <setjmp.h>
#include <signal.h>
#ifdef __AMDGPU__
#include <gpuintrin.h>
#endif

typedef struct Frame {
    jmp_buf place;
    struct Frame *outer;
} Frame;

static _Thread_local Frame *innermost;
static _Thread_local Random seeds;
static _Thread_local unsigned trace;
static _Thread_local sigjmp_buf after_signal;

static void note(int event) { trace = trace * 31 + event; }

/* Past a seeded number of frames. */
static _Noreturn void fail(int value) {
    Frame *frame = innermost;
    while (frame->outer && !below(&seeds, 3)) frame = frame->outer;
    longjmp(frame->place, value);
}

static int compare(const void *left, const void *right) {
    if (*(const int *)left < 5 || *(const int *)right < 5) fail(0);
    return *(const int *)left - *(const int *)right;
}

static double descend(int depth);

static double protect(int depth) {
    Frame frame = {.outer = innermost};
    volatile int tries = 0;
    int untouched = below(&seeds, 99);
    switch (setjmp(frame.place)) {
    case 0: note(1); break;
    case 1: note(2); break;
    default: note(3);
    }
    innermost = &frame;
    double result = ++tries < 3 ? descend(depth) : -untouched;
    innermost = frame.outer;
    return result;
}

static double descend(int depth) {
    static double (*const volatile ways[])(int) = {descend, protect};
    int numbers[1 + below(&seeds, 4)];
    for (size_t at = 0; at < COUNT(numbers); at++) numbers[at] = below(&seeds, 50);
    if (!depth) return qsort(numbers, COUNT(numbers), sizeof *numbers, compare), *numbers;
    double sum = ways[below(&seeds, 2)](depth - 1);
    note(sum);
    if (!below(&seeds, 4)) fail(*numbers);
    return sum + *numbers + protect(depth / 2);
}

/* Each jump must free the array, or the stack runs out. */
static void repeat(void) {
    jmp_buf first, copy;
    volatile int count = 0;
    _setjmp(first);
    volatile char array[900 + count % 7];
    array[count % 900] = count, note(array[count % 900]);
    if (++count < 500) _longjmp(memcpy(copy, first, sizeof copy), 1);
}

static void leave(int number) { siglongjmp(after_signal, number); }

static unsigned run(uint64_t seed) {
    seeds.state = seed, trace = 0;
    for (int round = 0; round < 4; round++) note(protect(5));
    repeat();
    for (volatile int count = 0; count < 2; count++)
        if (sigsetjmp(after_signal, 1)) note(4);
        else raise(SIGINT), note(5);
    return trace;
}

int main(int argc, char **argv) {
    signal(SIGINT, leave);
    int first = 0, last = 39;
#ifdef __AMDGPU__
    if (__gpu_num_threads(0) > 1) first = last = __gpu_thread_id(0);
#endif
    for (int thread = first; thread <= last; thread++) printf("%02d %u\n", thread, run(seeded(argv).state + thread));
}
