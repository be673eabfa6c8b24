#include <assert.h>
#include <gpuintrin.h>
#include <stdio.h>
#include <string.h>

typedef float float4 __attribute__((ext_vector_type(4)));
typedef short short2 __attribute__((ext_vector_type(2)));

__gpu_kernel void print(int n, const char *name) {
    char copy[16];
    memcpy(copy, name, strlen(name) + 1);
    float4 floats = {1, 2.5f, -3, n};
    short2 shorts = {-1, FACTOR * n};
    int length = printf("%d %lld %.3f %c|%s|%-6s|\n", n, 1LL << 40, 0.125, 'z', "constant", copy);
    printf("%.1v4hlf %v2hd\n", floats, shorts);
    fprintf(stderr, "%d from thread %u\n", length, __gpu_thread_id_x());
    assert(n != 13);
}
