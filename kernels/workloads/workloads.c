// The reference call from C. Like the Rust kernels, each adds 1 to its thread's element.

#include <gpuintrin.h>
#include <stdio.h>

__gpu_kernel void printf_in_c(float *values) {
    int i = __gpu_thread_id_x();
    float x = values[i];
    printf("i=%d x=%f\n", i, x);
    values[i] = x + 1;
}

__gpu_kernel void fprintf_in_c(float *values) {
    int i = __gpu_thread_id_x();
    float x = values[i];
    fprintf(stdout, "i=%d x=%f\n", i, x);
    values[i] = x + 1;
}
