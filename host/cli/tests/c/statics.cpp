// Local statics that many threads reach at once. Each thread sees their values, made once.
#include <gpuintrin.h>

static unsigned made;

// It takes long enough for other waves to come.
static __attribute__((noinline)) unsigned slowly(unsigned value) {
    for (int nap = 0; nap < 50; nap++) __builtin_amdgcn_s_sleep(1);
    __atomic_fetch_add(&made, 1, __ATOMIC_RELAXED);
    return value;
}

struct Table {
    unsigned squares[8];
    explicit Table(unsigned offset) {
        for (unsigned i = 0; i < 8; i++) squares[i] = i * i + offset;
    }
};

static unsigned inner() {
    static unsigned value = slowly(100);
    return value;
}

template <int N> __attribute__((noinline)) unsigned outer(unsigned index) {
    static const Table table(slowly(N) + inner());
    return table.squares[index % 8];
}

extern "C" __gpu_kernel void statics(unsigned *out, unsigned *count) {
    unsigned me = __gpu_block_id_x() * __gpu_num_threads_x() + __gpu_thread_id_x();
    static unsigned direct = slowly(1000);
    unsigned sum = direct;
    for (unsigned trip = 0; trip <= me % 3; trip++) sum += me & 1 ? outer<1>(me) : outer<2>(me);
    out[me] = sum;
    __atomic_fetch_max(count, __atomic_load_n(&made, __ATOMIC_RELAXED), __ATOMIC_RELAXED);
}
