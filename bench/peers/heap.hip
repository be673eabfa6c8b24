// The workload of kernels/libc-workloads that NAME names, with what HIP's headers call.

#define DEVICE extern "C" __attribute__((device))

DEVICE unsigned long __ockl_dm_alloc(unsigned long);
DEVICE void __ockl_dm_dealloc(unsigned long);

#define BITS(address) __builtin_bit_cast(float, (unsigned)(address))

#define SIZE __builtin_rotateleft64(32, __builtin_elementwise_sub_sat(__builtin_bit_cast(unsigned, x), 1u << 31))

#define CALL_use_malloc BITS(__ockl_dm_alloc(SIZE))
#define CALL_use_free ({ unsigned long block = __ockl_dm_alloc(SIZE); __ockl_dm_dealloc(block); BITS(block); })

#define JOIN(left, right) left##right
#define CALL(name) JOIN(CALL_, name)

extern "C" __attribute__((global)) void NAME(float *values) {
    int i = __builtin_amdgcn_workitem_id_x();
    float x = values[i];
    values[i] = CALL(NAME);
}
