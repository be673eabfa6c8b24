/* The part of <stdlib.h> that wavelibc provides. */
#ifndef WAVELIBC_STDLIB_H
#define WAVELIBC_STDLIB_H

#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1

/* Generated from exit.rs */
_Noreturn void abort(void);
_Noreturn void exit(int status);
_Noreturn void __assert_fail(const char *condition, const char *file, unsigned line, const char *function);
/* End of what is generated. */

#endif
