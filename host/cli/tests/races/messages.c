// Workgroup 0 writes a value and raises a flag, and workgroup 1 reads them. Each kernel leaves 0 in
// `wrong` if the value was there.
#include <gpuintrin.h>

_Alignas(256) int flag;
_Alignas(256) int values[2];
_Alignas(256) volatile int raised = 1;

#define RELAXED __ATOMIC_RELAXED
#define LOAD(order) __atomic_load_n(&flag, order)

#define MESSAGE(name, raise, wait)                                                                 \
    __gpu_kernel void name(int *restrict wrong, int one) {                                         \
        if (__gpu_block_id_x() == 0) {                                                             \
            values[1] = 42;                                                                        \
            raise;                                                                                 \
        } else {                                                                                   \
            wait;                                                                                  \
            *wrong = values[one] != 42;                                                            \
        }                                                                                          \
    }

// Reading `raised` leaves nothing in flight but the write-back.
#define ACQUIRE while (!LOAD(__ATOMIC_ACQUIRE))
MESSAGE(release_store, __atomic_store_n(&flag, raised, __ATOMIC_RELEASE), ACQUIRE)
MESSAGE(release_add, __atomic_fetch_add(&flag, raised, __ATOMIC_RELEASE), ACQUIRE)
MESSAGE(sequential_swap, __atomic_exchange_n(&flag, raised, __ATOMIC_SEQ_CST), ACQUIRE)
MESSAGE(compare_and_swap, __sync_bool_compare_and_swap(&flag, 0, raised), ACQUIRE)
MESSAGE(device_fence, int up = raised; __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent");
        __atomic_store_n(&flag, up, RELAXED), ACQUIRE)

// Every thread reads the same address, so the load could be a scalar one.
#define RELEASE __atomic_store_n(&flag, 1, __ATOMIC_RELEASE)
MESSAGE(acquire_add, RELEASE, while (!__atomic_fetch_add(&flag, one - 1, __ATOMIC_ACQUIRE)))
MESSAGE(acquire_swap, RELEASE, while (!__atomic_exchange_n(&flag, 0, __ATOMIC_ACQUIRE)))

// The value lies behind a `restrict` pointer.
__gpu_kernel void acquire_restrict(int *restrict wrong, int one) {
    if (__gpu_block_id_x() == 0) {
        wrong[1] = 42;
        RELEASE;
    } else {
        while (!__atomic_fetch_add(&flag, one - 1, __ATOMIC_ACQUIRE)) {}
        wrong[0] = wrong[one] != 42;
    }
}
