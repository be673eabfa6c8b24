#include <stdio.h>

struct particle { float position[3]; int id; };
struct weights { short each[37]; };
struct padded { char tag; struct { short count; double scale; } inner; int *out; _Bool last; };

__attribute__((amdgpu_kernel)) void plain(_Bool flag, struct particle p, struct weights w, int *out) {
    printf("%d %g %g %g %d %d %d\n", flag, p.position[0], p.position[1], p.position[2], p.id, w.each[0], w.each[36]);
    *out = p.id;
}

__attribute__((amdgpu_kernel)) void padded(struct padded p, int after) {
    printf("%d %d %g %d %d\n", p.tag, p.inner.count, p.inner.scale, p.last, after);
    *p.out = 0x64636261;
}
