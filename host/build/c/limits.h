/* wavelibc's <limits.h>: what POSIX adds to the compiler's. */
#ifndef WAVELIBC_LIMITS_H
#define WAVELIBC_LIMITS_H
#pragma GCC system_header

#include <features.h>

/* glibc's limit for all its locales. */
#define MB_LEN_MAX 16

/* Clang's own would otherwise give way to the CPU's, if /usr/include is searched. */
#pragma push_macro("__STDC_HOSTED__")
#undef __STDC_HOSTED__
#define __STDC_HOSTED__ 0
#include_next <limits.h>
#pragma pop_macro("__STDC_HOSTED__")

#if __WAVELIBC_C >= 1999 && !defined LLONG_MAX
#define LLONG_MAX __LONG_LONG_MAX__
#define LLONG_MIN (-LLONG_MAX - 1)
#define ULLONG_MAX (LLONG_MAX * 2ULL + 1)
#endif
#if __WAVELIBC_POSIX
#define PATH_MAX 4096
#define NAME_MAX 255
#define PIPE_BUF 4096
#define SSIZE_MAX LONG_MAX
#define _POSIX_PATH_MAX 256
#endif
#if __WAVELIBC_POSIX2
#define LINE_MAX 2048
#endif

#endif
