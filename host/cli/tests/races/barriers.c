// Waves of one workgroup hand values round. Each kernel leaves 0 in `wrong` if all arrived.
#include <gpuintrin.h>

enum { THREADS = 128 };
static __gpu_local int rows[2][THREADS] __attribute__((loader_uninitialized));
int table[2][THREADS];

static void fenced_barrier(void) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

// The barrier is at the head of the loop, and the store that it must wait for at its foot.
#define RELAY(name, rows)                                                                          \
    __gpu_kernel void name(int *wrong, int one) {                                                  \
        int me = __gpu_thread_id_x(), value = 0, trips = 5 * one;                                  \
        rows[0][me] = 0;                                                                           \
        fenced_barrier();                                                                          \
        _Pragma("nounroll") for (int trip = 0; trip < trips; trip++) {                             \
            fenced_barrier();                                                                      \
            value = rows[trip & 1][me ^ 64] + 1;                                                   \
            rows[~trip & 1][me] = value;                                                           \
        }                                                                                          \
        if (value != trips) *wrong = 1;                                                            \
    }
RELAY(shared_relay, rows)
RELAY(global_relay, table)

__gpu_kernel void sync_threads(int *wrong, int one) {
    int me = __gpu_thread_id_x();
    rows[0][me] = me + one;
    __gpu_sync_threads();
    if (rows[0][me ^ 64] != (me ^ 64) + 1) *wrong = 1;
}

__gpu_kernel void bare_barrier(int *wrong, int one) {
    int me = __gpu_thread_id_x();
    table[0][me] = me + one;
    __builtin_amdgcn_s_barrier();
    if (table[0][me ^ 64] != (me ^ 64) + 1) *wrong = 1;
}
