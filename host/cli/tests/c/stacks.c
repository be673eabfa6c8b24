// Each kernel uses about `n` times some bytes of stack, and prints `n`.
#include <gpuintrin.h>
#include <stdarg.h>
#include <stdio.h>

#define KEEP __attribute__((noinline))
// A store after the call keeps it from becoming a loop.
static volatile int sink;
#define THEN(call) ({ int result = call; sink = result; result; })

KEEP static int touch(volatile char *bytes, int len) {
    bytes[0] = 1, bytes[len - 1] = 1;
    return bytes[0] * bytes[len - 1];
}

static int direct(int n) { return n ? THEN(direct(n - 1)) + 1 : 0; }

KEEP static int odd(int n);
KEEP static int even(int n) { return n ? THEN(odd(n - 1)) + 1 : 0; }
KEEP static int odd(int n) { char bytes[200]; return n ? THEN(even(n - 1)) + touch(bytes, 200) : 0; }

// The deepest call needs much more than those before it.
KEEP static int large_leaf(void) { char bytes[6000]; return touch(bytes, sizeof bytes) - 1; }
static int with_leaf(int n) { return n ? THEN(with_leaf(n - 1)) + 1 : large_leaf(); }

static int step(int n);
static int (*volatile next)(int) = step;
static int step(int n) { _Alignas(256) char bytes[300]; return n ? next(n - 1) + touch(bytes, 300) : 0; }

static int variadic(int n, ...) {
    va_list rest;
    va_start(rest, n);
    int one = va_arg(rest, int);
    va_end(rest);
    return n ? THEN(variadic(n - 1, one, 2.0)) + one : 0;
}

struct wide { int parts[60]; };
static int by_value(int n, struct wide all) { return n ? THEN(by_value(n - 1, all)) + all.parts[n % 60] + 1 : 0; }

KEEP static int array(int n) {
    char bytes[64 * n + 1];
    return touch(bytes, sizeof bytes) * n;
}

KEEP static int grown_in_a_loop(int n) {
    int count = 0;
    while (count < n) count += touch(__builtin_alloca(48), 48);
    return count;
}

// Only the last thread goes deep.
#define KERNEL(name, call)                                                                         \
    __gpu_kernel void name##_kernel(int depth) {                                                   \
        int n = __gpu_thread_id_x() == __gpu_num_threads_x() - 1 ? depth : 0, result = call;       \
        if (n) printf("%d\n", result);                                                             \
    }
KERNEL(direct, direct(n))
KERNEL(mutual, even(n))
KERNEL(with_leaf, with_leaf(n))
KERNEL(pointer, next(n))
KERNEL(variadic, variadic(n, 1, 2.0))
KERNEL(by_value, by_value(n, (struct wide){0}))
KERNEL(array, array(n))
KERNEL(loop, grown_in_a_loop(n))
KERNEL(own_array, ({ char bytes[64 * n + 1]; touch(bytes, sizeof bytes) * n; }))

// It calls what the others call, but its own depth is known.
KERNEL(bounded, large_leaf() + n)
