// The kernels of kernels/libc-workloads/src/strings.rs. HIP has clang's own expansions of the first three,
// and nothing for the others, so those are the loops that a programmer would write.

#define KERNEL(name, ...) \
    extern "C" __attribute__((global)) void use_##name(unsigned char *bytes, unsigned (*calls)[3]) { \
        unsigned *call = calls[__builtin_amdgcn_workitem_id_x()]; \
        unsigned char *first = bytes + call[0], *second = bytes + call[1]; \
        unsigned long len = call[2], at = 0; \
        call[2] = ({ __VA_ARGS__; }); \
    }

KERNEL(memset, __builtin_memset(first, '#', len); 0)
KERNEL(memcpy, __builtin_memcpy(first, second, len); 0)
KERNEL(memmove, __builtin_memmove(first, second, len); 0)
KERNEL(strlen, while (first[at]) at++; at)
KERNEL(strnlen, while (at < len && first[at]) at++; at)
KERNEL(strchr, while (first[at] && first[at] != '#') at++; first[at] ? at : -1)
KERNEL(memchr, while (at < len && first[at] != '#') at++; at < len ? at : -1)
KERNEL(strcmp, while (first[at] && first[at] == second[at]) at++; first[at] - second[at])
KERNEL(strncmp, while (at < len && first[at] && first[at] == second[at]) at++; at < len ? first[at] - second[at] : 0)
KERNEL(memcmp, while (at < len && first[at] == second[at]) at++; at < len ? first[at] - second[at] : 0)
