/* Gives each argument of a kernel's printf 8 bytes, as HIP does, so that `%d` of a size_t harms no other. */
#ifdef __HIP_DEVICE_COMPILE__
#define WAVELIBC_DEVICE __attribute__((device, always_inline)) inline

extern "C" __attribute__((device)) int __wavelibc_printf(const char *, const unsigned long *);

WAVELIBC_DEVICE unsigned long __wavelibc_slot(double __value) { return __builtin_bit_cast(unsigned long, __value); }
WAVELIBC_DEVICE unsigned long __wavelibc_slot(long double __value) { return __wavelibc_slot((double)__value); }
WAVELIBC_DEVICE unsigned long __wavelibc_slot(float __value) { return __wavelibc_slot((double)__value); }
WAVELIBC_DEVICE unsigned long __wavelibc_slot(_Float16 __value) { return __wavelibc_slot((double)__value); }

/* A class that converts to a number, as threadIdx.x does, may convert to a float. */
template <class _Value> WAVELIBC_DEVICE unsigned long __wavelibc_slot(_Value __value) {
    if constexpr (__is_class(_Value)) return __wavelibc_slot(+__value);
    else return (unsigned long)__value;
}

template <class... _Values> WAVELIBC_DEVICE int printf(const char *__format, _Values... __values) {
    const unsigned long __slots[] = {__wavelibc_slot(__values)..., 0};
    return __wavelibc_printf(__format, __slots);
}

#undef WAVELIBC_DEVICE
#endif
