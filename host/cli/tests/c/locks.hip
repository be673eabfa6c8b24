// Locks as people write them in kernels, between barriers and shuffles. The last thread prints the counts.
#include <hip/hip_runtime.h>
#include <stdio.h>

__device__ int counts[6], done;

__device__ void take(int *lock) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
}

__device__ void give(int *lock) { __threadfence(), atomicExch(lock, 0); }

struct Bucket { int count, lock; };
__device__ Bucket buckets[7];

__device__ int permits = 2, inside;
__device__ __attribute__((noinline)) void enter() {
    for (;;) {
        int seen = *(volatile int *)&permits;
        if (seen > 0 && atomicCAS(&permits, seen, seen - 1) == seen) return;
    }
}

__device__ int lock;
__device__ __attribute__((noinline)) int descend(int depth) {
    take(&lock), counts[0]++, give(&lock);
    return depth ? descend(depth - 1) * 2 + descend(0) : 1;
}

extern "C" __global__ void k() {
    __shared__ int shared_lock, shared_count;
    int me = threadIdx.x;
    if (me == 0) shared_lock = shared_count = 0;
    for (int round = 0; round < 3; round++) {
        __syncthreads();
        take(&shared_lock), shared_count++, give(&shared_lock);
        // The wave is whole again.
        if (__builtin_popcountll(__builtin_amdgcn_ballot_w64(true)) != __builtin_amdgcn_wavefrontsize()) printf("apart\n");
        __syncthreads();
        if (shared_count != (round + 1) * blockDim.x) printf("early\n");
    }
    for (int trip = 0; trip < 1 + me % 2; trip++) {
        Bucket *first = &buckets[(me + trip) % 3], *second = &buckets[3 + me % 4];
        take(&first->lock), take(&second->lock);
        first->count++, second->count++;
        give(&first->lock), give(&second->lock);
    }
    // The shape that people write to get round the fault.
    for (bool waits = true; waits;)
        if (atomicCAS(&lock, 0, 1) == 0) {
            __threadfence(), counts[1]++;
            if (counts[1] == 100) printf("hundred\n");
            give(&lock), waits = false;
        }
    descend(1);
    enter();
    if (atomicAdd(&inside, 1) >= 2) printf("crowded\n");
    atomicAdd(&inside, -1), __threadfence(), atomicAdd(&permits, 1);
    if (atomicAdd(&done, 1) + 1 < gridDim.x * blockDim.x) return;
    __threadfence();
    for (Bucket &bucket : buckets) counts[2] += bucket.count;
    printf("%d %d %d\n", counts[0], counts[1], counts[2]);
}
