/* Kernels that reach different functions in different ways. */
#define KERNEL __attribute__((amdgpu_kernel, visibility("protected"))) void
#define FUNCTION(name, value) __attribute__((noinline)) int name(volatile int *p) { return value; }
typedef int (*function)(volatile int *);

static FUNCTION(leaf, *p * *p + 3)
static FUNCTION(middle, leaf(p) + leaf(p + 1))
static FUNCTION(tail, leaf(p + 2))
static FUNCTION(recursive, *p ? recursive(p + 1) / recursive(p + 2) : middle(p))
static FUNCTION(first, *p ^ p[1] ^ p[2])
static FUNCTION(second, tail(p) - 7)
static FUNCTION(third, *p / p[3])
static FUNCTION(fourth, *p % p[4] + p[5])
/* Another file could replace this one, so its address comes from the GOT. */
__attribute__((visibility("default"))) FUNCTION(exported, *p << p[6])

static const function table[] = {first, second};
static const function other_table[] = {third, fourth};
static const function *volatile chosen = other_table;

KERNEL alone(int *p) { *p = 1; }
KERNEL direct(int *p) { *p = middle(p) + tail(p); }
KERNEL cycle(int *p) { *p = recursive(p); }
KERNEL by_table(int *p) { *p = table[*p](p); }
KERNEL by_variable(int *p) { *p = chosen[*p](p); }
KERNEL by_choice(int *p) { function volatile f = *p ? first : third; *p = f(p); }
KERNEL by_got(int *p) { *p = exported(p); }
/* The table has no symbol. */
KERNEL by_unnamed(int *p) { *p = ((const function[]){first, fourth, third, first, leaf})[*p](p); }
