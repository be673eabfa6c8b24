/* What a HIP kernel finds without ROCm. Every .hip file gets it, with the libc. */
#ifndef WAVELIBC_HIP_RUNTIME_H
#define WAVELIBC_HIP_RUNTIME_H

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __forceinline__ inline __attribute__((always_inline))
#define __launch_bounds__(threads, ...) __attribute__((amdgpu_flat_work_group_size(1, threads)))

#pragma clang force_cuda_host_device begin
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#pragma clang force_cuda_host_device end

/* A variable cannot belong to both sides, so the device's get other names. */
#undef stdin
#undef stdout
#undef stderr
extern "C" __device__ FILE *const __wavelibc_stdin __asm__("stdin");
extern "C" __device__ FILE *const __wavelibc_stdout __asm__("stdout");
extern "C" __device__ FILE *const __wavelibc_stderr __asm__("stderr");
#define stdin __wavelibc_stdin
#define stdout __wavelibc_stdout
#define stderr __wavelibc_stderr

__device__ void *operator new(size_t);
__device__ void *operator new[](size_t);
__device__ void operator delete(void *) noexcept;
__device__ void operator delete[](void *) noexcept;
__device__ void operator delete(void *, size_t) noexcept;
__device__ void operator delete[](void *, size_t) noexcept;

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned __x = 1, unsigned __y = 1, unsigned __z = 1) : x(__x), y(__y), z(__z) {}
};

#define WAVELIBC_XYZ(name) dim3(__builtin_amdgcn_##name##_x(), __builtin_amdgcn_##name##_y(), __builtin_amdgcn_##name##_z())
#define threadIdx WAVELIBC_XYZ(workitem_id)
#define blockIdx WAVELIBC_XYZ(workgroup_id)
#define blockDim WAVELIBC_XYZ(workgroup_size)
#define gridDim __wavelibc_groups(WAVELIBC_XYZ(grid_size), blockDim)
#define warpSize ((int)__builtin_amdgcn_wavefrontsize())

__device__ inline dim3 __wavelibc_groups(dim3 __threads, dim3 __block) {
    return dim3((__threads.x - 1) / __block.x + 1, (__threads.y - 1) / __block.y + 1, (__threads.z - 1) / __block.z + 1);
}

__device__ inline void __threadfence_block() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"); }
__device__ inline void __threadfence() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }

__device__ inline void __syncthreads() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

/* The place alone decides the type, so that `atomicAdd(&sum, 1)` suits a float. */
#define WAVELIBC_ATOMIC(name, operation) \
    template <class _Value, class _Given> __device__ _Value name(_Value *__place, _Given __value) { \
        return __hip_atomic_##operation(__place, (_Value)__value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); \
    }
WAVELIBC_ATOMIC(atomicAdd, fetch_add)
WAVELIBC_ATOMIC(atomicSub, fetch_sub)
WAVELIBC_ATOMIC(atomicMin, fetch_min)
WAVELIBC_ATOMIC(atomicMax, fetch_max)
WAVELIBC_ATOMIC(atomicAnd, fetch_and)
WAVELIBC_ATOMIC(atomicOr, fetch_or)
WAVELIBC_ATOMIC(atomicXor, fetch_xor)
WAVELIBC_ATOMIC(atomicExch, exchange)
#undef WAVELIBC_ATOMIC

template <class _Value, class _Old, class _New> __device__ _Value atomicCAS(_Value *__place, _Old __old, _New __new) {
    _Value __seen = __old;
    __hip_atomic_compare_exchange_strong(__place, &__seen, (_Value)__new, __ATOMIC_RELAXED, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
    return __seen;
}

#endif
