/* wavelibc's <features.h>: which names the other headers show. The macros that choose are glibc's. */
#ifndef WAVELIBC_FEATURES_H
#define WAVELIBC_FEATURES_H

#include <wavelibc/integers.h>

#if defined __cplusplus && !defined _GNU_SOURCE
#define _GNU_SOURCE 1
#endif

#ifdef _GNU_SOURCE
#define __WAVELIBC_GNU 1
#undef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#else
#define __WAVELIBC_GNU 0
#endif

/* Naming a standard, by a flag or by a macro, turns the default off. */
#if defined _GNU_SOURCE || defined _DEFAULT_SOURCE || defined _BSD_SOURCE || defined _SVID_SOURCE \
    || !(defined __STRICT_ANSI__ || defined _ISOC99_SOURCE || defined _ISOC11_SOURCE || defined _ISOC2X_SOURCE \
         || defined _ISOC23_SOURCE || defined _POSIX_SOURCE || defined _POSIX_C_SOURCE || defined _XOPEN_SOURCE)
#define __WAVELIBC_DEFAULT 1
#undef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE 1
#undef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#else
#define __WAVELIBC_DEFAULT 0
#endif

/* X/Open's issue, times 100. Issue 4 with its extensions is 420. */
#ifndef _XOPEN_SOURCE
#define __WAVELIBC_XOPEN 0
#elif _XOPEN_SOURCE + 0 >= 500
#define __WAVELIBC_XOPEN _XOPEN_SOURCE
#elif defined _XOPEN_SOURCE_EXTENDED
#define __WAVELIBC_XOPEN 420
#else
#define __WAVELIBC_XOPEN 400
#endif

/* Programs test this macro, so it is set wherever it is implied. */
#if !defined _POSIX_SOURCE && !defined _POSIX_C_SOURCE && (!defined __STRICT_ANSI__ || __WAVELIBC_XOPEN >= 500)
#if !__WAVELIBC_XOPEN || __WAVELIBC_XOPEN >= 700
#define _POSIX_C_SOURCE 200809L
#elif __WAVELIBC_XOPEN >= 600
#define _POSIX_C_SOURCE 200112L
#elif __WAVELIBC_XOPEN >= 500
#define _POSIX_C_SOURCE 199506L
#else
#define _POSIX_C_SOURCE 2
#endif
#endif

/* The year of POSIX. */
#if __WAVELIBC_XOPEN >= 700 || (defined _POSIX_C_SOURCE && _POSIX_C_SOURCE + 0 >= 200809L)
#define __WAVELIBC_POSIX 2008
#elif __WAVELIBC_XOPEN >= 600 || (defined _POSIX_C_SOURCE && _POSIX_C_SOURCE + 0 >= 200112L)
#define __WAVELIBC_POSIX 2001
#elif __WAVELIBC_XOPEN || defined _POSIX_SOURCE || (defined _POSIX_C_SOURCE && _POSIX_C_SOURCE + 0 >= 1)
#define __WAVELIBC_POSIX 1990
#else
#define __WAVELIBC_POSIX 0
#endif

/* POSIX's clocks, which X/Open's macro alone does not choose. */
#if defined _POSIX_C_SOURCE && _POSIX_C_SOURCE + 0 >= 199309L
#define __WAVELIBC_REALTIME 1
#else
#define __WAVELIBC_REALTIME 0
#endif

/* POSIX's second part, with `popen` and `getopt`. */
#if __WAVELIBC_XOPEN || (defined _POSIX_C_SOURCE && _POSIX_C_SOURCE + 0 >= 2)
#define __WAVELIBC_POSIX2 1
#else
#define __WAVELIBC_POSIX2 0
#endif

/* What POSIX added for threads. */
#if defined _POSIX_C_SOURCE && _POSIX_C_SOURCE + 0 >= 199506L
#define __WAVELIBC_THREADS 1
#else
#define __WAVELIBC_THREADS 0
#endif

/* The year of ISO C. */
#if __WAVELIBC_GNU || defined _ISOC2X_SOURCE || defined _ISOC23_SOURCE || (defined __STDC_VERSION__ && __STDC_VERSION__ > 201710L)
#define __WAVELIBC_C 2023
#elif defined _ISOC11_SOURCE || (defined __STDC_VERSION__ && __STDC_VERSION__ >= 201112L)
#define __WAVELIBC_C 2011
#elif __WAVELIBC_POSIX >= 2001 || defined _ISOC99_SOURCE || (defined __STDC_VERSION__ && __STDC_VERSION__ >= 199901L)
#define __WAVELIBC_C 1999
#else
#define __WAVELIBC_C 1989
#endif

/* The first is for prototypes in headers that may not define the name. */
#ifdef __cplusplus
#define __WAVELIBC_WCHAR wchar_t
#define __WAVELIBC_BEGIN_C extern "C" {
#define __WAVELIBC_END_C }
#else
#define __WAVELIBC_WCHAR __WCHAR_TYPE__
#define __WAVELIBC_BEGIN_C
#define __WAVELIBC_END_C
#endif

#define __WAVELIBC_FORMAT(family, format, first) __attribute__((__format__(family, format, first)))

#endif
