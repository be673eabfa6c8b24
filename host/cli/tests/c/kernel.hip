#include <hip/hip_runtime.h>
#include <cassert>
#include <cstdio>

__device__ int finished;
__constant__ char word[] = "constant";

template <class Value> __host__ __device__ Value twice(Value value) { return value + value; }

__global__ void __launch_bounds__(64) sum(int limit) {
    __shared__ float total;
    __shared__ char name[4];
    if (threadIdx.x == 0) total = 0, strcpy(name, "lds");
    __syncthreads();
    int *own = new int(twice(threadIdx.x));
    atomicAdd(&total, *own + sqrtf(blockDim.x * gridDim.x));
    delete own;
    __syncthreads();
    assert(total < limit);
    if (threadIdx.x == 0 && blockIdx.x == 1) printf("[%10s] %d %s %g\n", name, warpSize, word, total);
    if (atomicAdd(&finished, 1) == 15) fprintf(stderr, "last %d\n", atomicCAS(&finished, 16, 0));
}
