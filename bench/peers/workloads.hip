// The workloads of tests/gpu/workloads, with HIP's printf.

extern "C" __attribute__((device)) int printf(const char *, ...);

#define WORKLOAD(name, body)                                      \
    extern "C" __attribute__((global)) void name(float *values) { \
        int i = __builtin_amdgcn_workitem_id_x();                 \
        float x = values[i];                                      \
        body;                                                     \
        values[i] = x + 1.0f;                                     \
    }

#define SITE(letter) printf(#letter " i=%d x=%f\n", i, x);

WORKLOAD(reference, printf("i=%d x=%f\n", i, x))
WORKLOAD(literal, printf("hello from the kernel\n"))
WORKLOAD(two_strings, printf("%s and %s\n", "first", "the second string"))
WORKLOAD(sixteen_arguments,
         printf("%d %f %d %f %d %f %d %f %d %f %d %f %d %f %d %f\n", i, x, i + 1, x + 1.0f, i + 2, x + 2.0f,
                i + 3, x + 3.0f, i + 4, x + 4.0f, i + 5, x + 5.0f, i + 6, x + 6.0f, i + 7, x + 7.0f))
WORKLOAD(one_lane, if (i == 0) printf("i=%d x=%f\n", i, x))
WORKLOAD(never_taken, if (x < 0.0f) printf("i=%d x=%f\n", i, x))
WORKLOAD(twenty_sites, SITE(a) SITE(b) SITE(c) SITE(d) SITE(e) SITE(f) SITE(g) SITE(h) SITE(i) SITE(j)
                       SITE(k) SITE(l) SITE(m) SITE(n) SITE(o) SITE(p) SITE(q) SITE(r) SITE(s) SITE(t))
