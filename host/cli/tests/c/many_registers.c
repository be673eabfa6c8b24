/* Two functions behind pointers that want every register. One of them calls through a pointer itself. */
#include <gpuintrin.h>

#define TEN(F, N) F(N##0) F(N##1) F(N##2) F(N##3) F(N##4) F(N##5) F(N##6) F(N##7) F(N##8) F(N##9)
#define ALL(F) TEN(F, 1) TEN(F, 2) TEN(F, 3) TEN(F, 4) TEN(F, 5) TEN(F, 6) TEN(F, 7) TEN(F, 8) TEN(F, 9)
#define READ(N) long held##N = cell;
#define WRITE(N) cell = held##N;

static volatile long cell;

static void leaf(void) { ALL(READ) ALL(WRITE) }
static void (*volatile inner)(void) = leaf;
static void caller(void) { ALL(READ) ALL(WRITE) inner(); }
static void (*volatile outer)(void) = caller;

__gpu_kernel void crowded(void) { outer(); }
