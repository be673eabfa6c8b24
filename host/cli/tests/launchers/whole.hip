// An ordinary HIP program. It knows nothing of wavelibc.
#include <hip/hip_runtime.h>

#include <cassert>
#include <cstdio>

// In HIP 5 a thread's index is an object, and a call that prints one waits.
#ifndef NUMBER
#define NUMBER
#endif

__global__ void show(const char *unused, int limit) {
    printf("[%10s] %d\n", "right", 42);
    printf("%d %d|%lu %d|%.1f %c\n", sizeof(char), sizeof(short), 7ul, 9, 1.5f, 'x');
    printf("thread %u\n", NUMBER(threadIdx.x));
    printf("plain\n");
    assert(limit < 2);
}

int main(int count, char **) {
    printf("before %d\n", 1);
    show<<<1, 1>>>(nullptr, count);
    printf("after %d\n", int(hipDeviceSynchronize()));
}
