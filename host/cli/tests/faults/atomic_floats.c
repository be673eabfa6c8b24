#include "case.h"

static ON_DEVICE float single = 0x1p24f;
static ON_DEVICE double twice = -0x1p53;

/* Each step is too small to count, in any order. Their sum is not. */
CASE(atomic_floats) {
#ifdef __AMDGPU__
    __atomic_fetch_add(&single, 1.0f, __ATOMIC_RELAXED);
    __atomic_fetch_sub(&twice, 1.0, __ATOMIC_RELAXED);
    /* The lanes are those of one wave. */
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
#else
    single += 1, twice -= 1;
#endif
    printf("%.0f %.0f\n", *(volatile float *)&single, *(volatile double *)&twice);
}
