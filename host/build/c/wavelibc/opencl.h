/* The part of OpenCL's library that wavelibc provides. Every .cl file gets it. */
#ifndef WAVELIBC_OPENCL_H
#define WAVELIBC_OPENCL_H

#define WAVELIBC_FUNCTION static inline __attribute__((overloadable))

/* OpenCL's printf gives 0 or -1. */
WAVELIBC_FUNCTION int __wavelibc_status(int __count) { return __count < 0 ? -1 : 0; }
#define printf(...) __wavelibc_status(printf(__VA_ARGS__))

#define WAVELIBC_AXIS(function, name, beyond) \
    WAVELIBC_FUNCTION size_t function(uint __axis) { \
        return __axis == 0 ? __builtin_amdgcn_##name##_x() : __axis == 1 ? __builtin_amdgcn_##name##_y() \
             : __axis == 2 ? __builtin_amdgcn_##name##_z() : beyond; \
    }
WAVELIBC_AXIS(get_local_id, workitem_id, 0)
WAVELIBC_AXIS(get_group_id, workgroup_id, 0)
WAVELIBC_AXIS(get_enqueued_local_size, workgroup_size, 1)
WAVELIBC_AXIS(get_global_size, grid_size, 1)
#undef WAVELIBC_AXIS

/* The hidden arguments of code object version 5 have the offsets at byte 40, and the dimensions at 64. */
WAVELIBC_FUNCTION size_t get_global_offset(uint __axis) {
    return __axis < 3 ? ((constant size_t *)__builtin_amdgcn_implicitarg_ptr())[5 + __axis] : 0;
}
WAVELIBC_FUNCTION uint get_work_dim(void) { return ((constant ushort *)__builtin_amdgcn_implicitarg_ptr())[32]; }

WAVELIBC_FUNCTION size_t get_global_id(uint __axis) {
    return get_global_offset(__axis) + get_group_id(__axis) * get_enqueued_local_size(__axis) + get_local_id(__axis);
}
WAVELIBC_FUNCTION size_t get_num_groups(uint __axis) {
    return (uint)(get_global_size(__axis) - 1) / (uint)get_enqueued_local_size(__axis) + 1;
}
WAVELIBC_FUNCTION size_t get_local_size(uint __axis) {
    size_t __left = get_global_size(__axis) - get_group_id(__axis) * get_enqueued_local_size(__axis);
    return __builtin_elementwise_min(__left, get_enqueued_local_size(__axis));
}

WAVELIBC_FUNCTION void mem_fence(cl_mem_fence_flags __flags) { __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "workgroup"); }
WAVELIBC_FUNCTION void barrier(cl_mem_fence_flags __flags) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

#define WAVELIBC_ATOMIC(Type, name, operation) \
    WAVELIBC_FUNCTION Type atomic_##name(volatile Type *__place, Type __value) { \
        return __scoped_atomic_##operation(__place, __value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE); \
    }
#define WAVELIBC_ATOMICS(Type) \
    WAVELIBC_ATOMIC(Type, add, fetch_add) WAVELIBC_ATOMIC(Type, sub, fetch_sub) WAVELIBC_ATOMIC(Type, xchg, exchange_n) \
    WAVELIBC_ATOMIC(Type, min, fetch_min) WAVELIBC_ATOMIC(Type, max, fetch_max) WAVELIBC_ATOMIC(Type, and, fetch_and) \
    WAVELIBC_ATOMIC(Type, or, fetch_or) WAVELIBC_ATOMIC(Type, xor, fetch_xor) \
    WAVELIBC_FUNCTION Type atomic_inc(volatile Type *__place) { return atomic_add(__place, (Type)1); } \
    WAVELIBC_FUNCTION Type atomic_dec(volatile Type *__place) { return atomic_sub(__place, (Type)1); }
WAVELIBC_ATOMICS(int)
WAVELIBC_ATOMICS(uint)
#undef WAVELIBC_ATOMIC
#undef WAVELIBC_ATOMICS

#define WAVELIBC_ONE(Type, name, builtin) \
    WAVELIBC_FUNCTION Type name(Type __x) { return __builtin_elementwise_##builtin(__x); }
#define WAVELIBC_TWO(Type, name, builtin) \
    WAVELIBC_FUNCTION Type name(Type __x, Type __y) { return __builtin_elementwise_##builtin(__x, __y); }
#define WAVELIBC_ORDER(Type) \
    WAVELIBC_TWO(Type, min, min) WAVELIBC_TWO(Type, max, max) \
    WAVELIBC_FUNCTION Type clamp(Type __x, Type __low, Type __high) { return min(max(__x, __low), __high); }
#define WAVELIBC_MATH(Type) \
    WAVELIBC_ORDER(Type) WAVELIBC_ONE(Type, fabs, abs) WAVELIBC_ONE(Type, sqrt, sqrt) WAVELIBC_ONE(Type, floor, floor) \
    WAVELIBC_ONE(Type, ceil, ceil) WAVELIBC_ONE(Type, trunc, trunc) WAVELIBC_ONE(Type, round, round) \
    WAVELIBC_ONE(Type, exp, exp) WAVELIBC_ONE(Type, exp2, exp2) WAVELIBC_ONE(Type, log, log) WAVELIBC_ONE(Type, log2, log2) \
    WAVELIBC_ONE(Type, sin, sin) WAVELIBC_ONE(Type, cos, cos) WAVELIBC_ONE(Type, tan, tan) WAVELIBC_ONE(Type, tanh, tanh) \
    WAVELIBC_TWO(Type, pow, pow) WAVELIBC_TWO(Type, atan2, atan2) WAVELIBC_TWO(Type, fmod, fmod) \
    WAVELIBC_TWO(Type, fmin, min) WAVELIBC_TWO(Type, fmax, max) \
    WAVELIBC_FUNCTION Type fma(Type __x, Type __y, Type __z) { return __builtin_elementwise_fma(__x, __y, __z); }
#define WAVELIBC_WIDTHS(define, Type) define(Type) define(Type##2) define(Type##3) define(Type##4) define(Type##8) define(Type##16)
WAVELIBC_WIDTHS(WAVELIBC_MATH, float)
WAVELIBC_WIDTHS(WAVELIBC_MATH, double)
WAVELIBC_WIDTHS(WAVELIBC_ORDER, int)
WAVELIBC_WIDTHS(WAVELIBC_ORDER, uint)
WAVELIBC_WIDTHS(WAVELIBC_ORDER, long)
WAVELIBC_WIDTHS(WAVELIBC_ORDER, ulong)
#undef WAVELIBC_ONE
#undef WAVELIBC_TWO
#undef WAVELIBC_ORDER
#undef WAVELIBC_MATH
#undef WAVELIBC_WIDTHS
#undef WAVELIBC_FUNCTION

#endif
