/* The approximate instructions, and the exact sequences that LLVM builds on them. Each kernel takes
 * pairs of words and gives a word for each. */

typedef unsigned long u64;
typedef unsigned u32;
typedef _Float16 half;

#define KERNEL __attribute__((amdgpu_kernel, visibility("protected"))) void
#define GLOBAL __attribute__((address_space(1)))

#define AT(name, type, index, value)                                \
    KERNEL name(const GLOBAL u64 *restrict in, GLOBAL u64 *out) {   \
        u32 at = index;                                             \
        union { u64 word; type x; } a = {in[2 * at]}, b = {in[2 * at + 1]}, result = {0}; \
        result.x = value;                                           \
        out[at] = result.word;                                      \
    }
/* gfx12 computes the uniform ones with its `v_s_` instructions. */
#define CASE(name, type, value)                                     \
    AT(name, type, __builtin_amdgcn_workgroup_id_x() * 96 + __builtin_amdgcn_workitem_id_x(), value) \
    AT(name##_uniform, type, __builtin_amdgcn_workgroup_id_x(), value)

CASE(rcp_f16, half, __builtin_amdgcn_rcph(a.x))
CASE(rsq_f16, half, __builtin_amdgcn_rsqh(a.x))
CASE(sqrt_f16, half, __builtin_amdgcn_sqrth(a.x))
CASE(exp_f16, half, __builtin_exp2f16(a.x))
CASE(log_f16, half, __builtin_log2f16(a.x))
CASE(sin_f16, half, __builtin_amdgcn_sinh(a.x))
CASE(cos_f16, half, __builtin_amdgcn_cosh(a.x))
CASE(rcp_f32, float, __builtin_amdgcn_rcpf(a.x))
CASE(rsq_f32, float, __builtin_amdgcn_rsqf(a.x))
CASE(sqrt_f32, float, __builtin_amdgcn_sqrtf(a.x))
CASE(exp_f32, float, __builtin_amdgcn_exp2f(a.x))
CASE(log_f32, float, __builtin_amdgcn_logf(a.x))
CASE(sin_f32, float, __builtin_amdgcn_sinf(a.x))
CASE(cos_f32, float, __builtin_amdgcn_cosf(a.x))
CASE(rcp_f64, double, __builtin_amdgcn_rcp(a.x))
CASE(rsq_f64, double, __builtin_amdgcn_rsq(a.x))
CASE(sqrt_f64, double, __builtin_amdgcn_sqrt(a.x))

CASE(quotient_f32, float, a.x / b.x)
CASE(quotient_f64, double, a.x / b.x)
CASE(root_f32, float, __builtin_sqrtf(a.x))
CASE(root_f64, double, __builtin_sqrt(a.x))
CASE(quotient_u32, u32, b.x ? a.x / b.x : 0)
CASE(quotient_u64, u64, b.x ? a.x / b.x : 0)
