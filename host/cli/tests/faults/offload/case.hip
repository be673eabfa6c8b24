// Compiles the case in CASE_FILE for the device.
#include <hip/hip_runtime.h>

#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#ifdef __HIP_DEVICE_COMPILE__
#pragma clang attribute push(__attribute__((device)), apply_to = function)
#include CASE_FILE
#pragma clang attribute pop
#endif
