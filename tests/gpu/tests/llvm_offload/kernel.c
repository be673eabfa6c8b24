#include <assert.h>
#include <gpuintrin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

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

__attribute__((amdgpu_kernel)) void without_our_host(int *results) {
    char *digits = strdup("31425");
    results += 4 * __builtin_amdgcn_workitem_id_x();
    results[0] = atoi(digits);
    results[1] = time(0);
    results[2] = !malloc(1 << 30);
    results[3] = fgetc(stdin);
    free(digits);
}
