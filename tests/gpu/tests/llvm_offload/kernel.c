#include <assert.h>
#include <gpuintrin.h>
#include <stdio.h>

typedef float float3 __attribute__((ext_vector_type(3)));
typedef char char2 __attribute__((ext_vector_type(2)));

__gpu_kernel void from_c(int *results) {
    int id = __gpu_thread_id_x();
    float3 position = {0.5f, id, results[id]};
    char2 pair = {-1, id};
    results[id] = printf("%d %s %.1v3hlf %v2hhd %lld\n", id, id ? "odd" : "even", position, pair, 1LL << 40);
}

__gpu_kernel void asserts(int *results) {
    assert(*results % 2 == 1);
}
