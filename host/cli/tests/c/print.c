#include <assert.h>
#include <gpuintrin.h>
#include <stdio.h>
#include <string.h>

typedef float float4 __attribute__((ext_vector_type(4)));
typedef short short2 __attribute__((ext_vector_type(2)));

static __gpu_local char in_lds[16] __attribute__((loader_uninitialized));

__gpu_kernel void print(int n, const char *name) {
    char copy[16];
    memcpy(copy, name, strlen(name) + 1);
    float4 floats = {1, 2.5f, -3, n};
    short2 shorts = {-1, FACTOR * n};
    int length = printf("%d %lld %.3f %c|%s|%-6s|\n", n, 1LL << 40, 0.125, 'z', "constant", copy);
    printf("%.1v4hlf %v2hd\n", floats, shorts);
    char *shared = (char *)in_lds;
    snprintf(shared, sizeof in_lds, "lds:%s", name);
    shared[0] = 'L';
    printf("%s %.2s\n", shared, shared);
    fprintf(stderr, "%d from thread %u\n", length, __gpu_thread_id_x());
    assert(n != 13);
}
