/* Serves the kernels of a module that your program loads and launches. `wavelibc flags --c-api` finds this file. */
#ifndef WAVELIBC_H
#define WAVELIBC_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One thread at a time may use a server. */
typedef struct wavelibc_server wavelibc_server;

enum { WAVELIBC_MESSAGE = 0, WAVELIBC_STDOUT = 1, WAVELIBC_STDERR = 2 };

typedef struct wavelibc_setup {
    /* The bytes that the module was loaded from. They are copied. */
    const void *code;
    size_t code_size;
    /* Those of `wavelibc exec`, quoted as for a shell, or null. */
    const char *flags;
    /* Takes the text, which has no NUL, or else is null for the process's own streams. A message, such as a panic's
       report, is one line without its end. It runs on any thread, one call at a time, and must not call the GPU's
       runtime. A result other than 0 makes the kernel's prints fail. */
    int (*callback)(void *data, int stream, const char *text, size_t size);
    void *data;
} wavelibc_setup;

/* Generated from api.rs */

/* Serves a hipModule_t of the current GPU, none of whose kernels is running. Returns null if that fails. */
wavelibc_server *wavelibc_attach_hip(void *module, const wavelibc_setup *setup);

/* The same for a CUmodule of the current context. */
wavelibc_server *wavelibc_attach_cuda(void *module, const wavelibc_setup *setup);

/* The same under HIP with no module handle, given the address on the GPU of the variable __wavelibc_client. */
wavelibc_server *wavelibc_attach_client(void *client, const wavelibc_setup *setup);

/* Waits for the GPU and delivers all output. No kernel of the module may be launched meanwhile. Returns 0 or -1. */
int wavelibc_drain(wavelibc_server *server);

/* Drains, and frees the server even if that fails. The module must still be loaded. Returns 0 or -1. */
int wavelibc_detach(wavelibc_server *server);

/* Why this thread's last failed call failed. The text lasts until its next one does. */
const char *wavelibc_last_error(void);
/* End of what is generated. */

#ifdef __cplusplus
}
#endif

#endif
