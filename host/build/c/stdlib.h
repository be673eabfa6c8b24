/* The part of <stdlib.h> that wavelibc provides. */
#ifndef WAVELIBC_STDLIB_H
#define WAVELIBC_STDLIB_H

#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1

_Noreturn void abort(void);
_Noreturn void exit(int status);

#endif
