// The workload of kernels/workloads that NAME names, with HIP's printf. Each is built alone, since
// HIP 6.3's buffered printf refuses a code object that has the same format twice.

extern "C" __attribute__((device)) int printf(const char *, ...);

#define SITE(letter) printf(#letter " i=%d x=%f\n", i, x);

#define PRINT_reference printf("i=%d x=%f\n", i, x)
#define PRINT_literal printf("hello from the kernel\n")
#define PRINT_two_strings printf("%s and %s\n", "first", "the second string")
#define PRINT_sixteen_arguments                                                                       \
    printf("%d %f %d %f %d %f %d %f %d %f %d %f %d %f %d %f\n", i, x, i + 1, x + 1.0f, i + 2, x + 2.0f, \
           i + 3, x + 3.0f, i + 4, x + 4.0f, i + 5, x + 5.0f, i + 6, x + 6.0f, i + 7, x + 7.0f)
#define PRINT_one_lane if (i == 0) PRINT_reference
#define PRINT_never_taken if (x < 0.0f) PRINT_reference
#define TRIPS (1 + (int)__builtin_elementwise_sub_sat(__builtin_bit_cast(unsigned, x), 1u << 31))
#define PRINT_in_a_loop for (int step = 0; step < TRIPS; step++) printf("i=%d x=%f\n", i + step, x)
#define PRINT_twenty_sites                                                          \
    SITE(a) SITE(b) SITE(c) SITE(d) SITE(e) SITE(f) SITE(g) SITE(h) SITE(i) SITE(j) \
    SITE(k) SITE(l) SITE(m) SITE(n) SITE(o) SITE(p) SITE(q) SITE(r) SITE(s) SITE(t)

#define JOIN(left, right) left##right
#define PRINT(name) JOIN(PRINT_, name)

extern "C" __attribute__((global)) void NAME(float *values) {
    int i = __builtin_amdgcn_workitem_id_x();
    float x = values[i];
    PRINT(NAME);
    values[i] = x + 1.0f;
}
