/* Makes HIP 6 behave as HIP 7's source says that it does. `with-rocm` builds it into a library that
   stands in front of the real one.

   - A failed kernel does not abort the process. From then on every call returns its error.
   - The stack limit that is accepted depends on the GPU. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

enum { INVALID_VALUE = 1, LAUNCH_FAILURE = 719, STACK_LIMIT_OF_GFX9 = 131004 };

static atomic_int sticky;

static void *real(const char *library, const char *name) {
    return dlsym(dlopen(library, RTLD_NOW), name);
}

static void remember(int status, void *queue, void *data) {
    sticky = LAUNCH_FAILURE;
}

/* HIP's own callback is the one that aborts. */
int hsa_queue_create(uint64_t agent, uint32_t size, uint32_t type, void *callback, void *data,
                     uint32_t scratch, uint32_t lds, void *queue) {
    __typeof__(hsa_queue_create) *create = real("libhsa-runtime64.so.1", __func__);
    return create(agent, size, type, remember, data, scratch, lds, queue);
}

/* No function here has more than eleven arguments, and all are integers or pointers. */
#define PARAMETERS long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k
#define STICKY(name)                                                                               \
    int name(PARAMETERS) {                                                                         \
        __typeof__(name) *next = real("libamdhip64.so.6", #name);                                  \
        return sticky ? sticky : next(a, b, c, d, e, f, g, h, i, j, k);                            \
    }

STICKY(hipGetDevice)
STICKY(hipSetDevice)
STICKY(hipMalloc)
STICKY(hipFree)
STICKY(hipHostMalloc)
STICKY(hipHostFree)
STICKY(hipMemcpyHtoDAsync)
STICKY(hipMemcpyDtoHAsync)
STICKY(hipModuleLoadData)
STICKY(hipModuleUnload)
STICKY(hipModuleGetFunction)
STICKY(hipModuleGetGlobal)
STICKY(hipModuleLaunchKernel)
STICKY(hipStreamCreateWithFlags)
STICKY(hipStreamQuery)
STICKY(hipStreamSynchronize)

int hipDeviceSetLimit(int which, size_t bytes) {
    __typeof__(hipDeviceSetLimit) *next = real("libamdhip64.so.6", __func__);
    return which == 0 && bytes > STACK_LIMIT_OF_GFX9 ? INVALID_VALUE : next(which, bytes);
}
