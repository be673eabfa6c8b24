// The kernels of kernels/libc-workloads/src/math.rs, on AMD's OCML, or with -DHEADER on what clang's
// header for HIP makes of C's names.

#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#include <__clang_hip_libdevice_declares.h>

#ifdef HEADER
#include <__clang_hip_math.h>
#define CALL(name, stem, bits, ...) name(__VA_ARGS__)
#else
#define CALL(name, stem, bits, ...) __ocml_##stem##_f##bits(__VA_ARGS__)
#endif

#define KERNEL(name, stem, Real, bits, ...) \
    extern "C" __attribute__((global)) void use_##name(Real (*values)[2]) { \
        Real *own = values[__builtin_amdgcn_workitem_id_x()]; \
        own[0] = CALL(name, stem, bits, __VA_ARGS__); \
    }
#define BOTH(name, ...) KERNEL(name##f, name, float, 32, __VA_ARGS__) KERNEL(name, name, double, 64, __VA_ARGS__)
#define ONE(name) BOTH(name, own[0])
#define TWO(name) BOTH(name, own[0], own[1])

ONE(sin) ONE(cos) ONE(tan) ONE(asin) ONE(acos) ONE(atan) ONE(sinh) ONE(cosh) ONE(tanh) ONE(asinh) ONE(acosh) ONE(atanh)
ONE(exp) ONE(exp2) ONE(exp10) ONE(expm1) ONE(log) ONE(log2) ONE(log10) ONE(log1p) ONE(cbrt) ONE(erf)
TWO(atan2) TWO(pow) TWO(hypot) TWO(fmod)
