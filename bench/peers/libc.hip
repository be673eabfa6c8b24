// The workload of kernels/libc-workloads that NAME names, with what HIP's headers call.

#define DEVICE extern "C" __attribute__((device))

DEVICE unsigned long __ockl_dm_alloc(unsigned long);
DEVICE void __ockl_dm_dealloc(unsigned long);
DEVICE float __ocml_sin_f32(float), __ocml_exp_f32(float);
DEVICE double __ocml_sin_f64(double), __ocml_exp_f64(double), __ocml_pow_f64(double, double), __ocml_fmod_f64(double, double);

#define BITS(address) __builtin_bit_cast(float, (unsigned)(address))

#define SIZE __builtin_rotateleft64(32, __builtin_elementwise_sub_sat(__builtin_bit_cast(unsigned, x), 1u << 31))

#define CALL_use_malloc BITS(__ockl_dm_alloc(SIZE))
#define CALL_use_free ({ unsigned long block = __ockl_dm_alloc(SIZE); __ockl_dm_dealloc(block); BITS(block); })
#define CALL_use_sinf __ocml_sin_f32(x)
#define CALL_use_expf __ocml_exp_f32(x)
#define CALL_use_sin __ocml_sin_f64(x)
#define CALL_use_exp __ocml_exp_f64(x)
#define CALL_use_pow __ocml_pow_f64(x, x / 16.0)
#define CALL_use_fmod __ocml_fmod_f64(1000.0, x)

#define JOIN(left, right) left##right
#define CALL(name) JOIN(CALL_, name)

extern "C" __attribute__((global)) void NAME(float *values) {
    int i = __builtin_amdgcn_workitem_id_x();
    float x = values[i];
    values[i] = CALL(NAME);
}
