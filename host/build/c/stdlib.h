/* wavelibc's <stdlib.h>. */
#ifndef WAVELIBC_STDLIB_H
#define WAVELIBC_STDLIB_H

#include <features.h>

#define __need_size_t
#define __need_wchar_t
#define __need_NULL
#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
#define MB_CUR_MAX ((size_t)6)

#ifdef __cplusplus
extern "C" {
#endif
/* Generated from src/c/exit.rs builtins/src/libc/stdlib/memory.rs builtins/src/libc/stdlib/integers.rs builtins/src/libc/stdlib/floats.rs builtins/src/libc/stdlib/sort.rs builtins/src/libc/stdlib/random.rs builtins/src/libc/stdlib/multibyte.rs builtins/src/libc/stdlib/process.rs */
void abort(void) __attribute__((__noreturn__));
void exit(int) __attribute__((__noreturn__));
void __assert_fail(const char *, const char *, unsigned, const char *) __attribute__((__noreturn__));
void *malloc(size_t);
void *calloc(size_t, size_t);
void *realloc(void *, size_t);
void free(void *);
long strtol(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);
int atoi(const char *);
long atol(const char *);
int abs(int);
long labs(long);
double strtod(const char *, char **);
double atof(const char *);
void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));
int rand(void);
void srand(unsigned);
int mbtowc(__WAVELIBC_WCHAR *, const char *, size_t);
int mblen(const char *, size_t);
int wctomb(char *, __WAVELIBC_WCHAR);
size_t mbstowcs(__WAVELIBC_WCHAR *, const char *, size_t);
size_t wcstombs(char *, const __WAVELIBC_WCHAR *, size_t);
int atexit(void (*)(void));
char *getenv(const char *);
#if __WAVELIBC_C >= 1999
__extension__ long long strtoll(const char *, char **, int);
__extension__ unsigned long long strtoull(const char *, char **, int);
__extension__ long long atoll(const char *);
__extension__ long long llabs(long long);
float strtof(const char *, char **);
long double strtold(const char *, char **);
void _Exit(int) __attribute__((__noreturn__));
#endif
#if __WAVELIBC_C >= 2011
void *aligned_alloc(size_t, size_t);
int at_quick_exit(void (*)(void));
void quick_exit(int) __attribute__((__noreturn__));
#endif
#if __WAVELIBC_GNU
void qsort_r(void *, size_t, size_t, int (*)(const void *, const void *, void *), void *);
#endif
#if __WAVELIBC_POSIX >= 2001
int posix_memalign(void **, size_t, size_t);
#endif
/* End of what is generated. */

/* Clang and rustc return a structure in different ways, so these have no symbol. */
typedef struct { int quot, rem; } div_t;
static __inline__ div_t div(int __dividend, int __divisor) {
    div_t __result;
    __result.quot = __dividend / __divisor;
    __result.rem = __dividend % __divisor;
    return __result;
}
typedef struct { long quot, rem; } ldiv_t;
static __inline__ ldiv_t ldiv(long __dividend, long __divisor) {
    ldiv_t __result;
    __result.quot = __dividend / __divisor;
    __result.rem = __dividend % __divisor;
    return __result;
}
#if __WAVELIBC_C >= 1999
__extension__
typedef struct { long long quot, rem; } lldiv_t;
__extension__
static __inline__ lldiv_t lldiv(long long __dividend, long long __divisor) {
    lldiv_t __result;
    __result.quot = __dividend / __divisor;
    __result.rem = __dividend % __divisor;
    return __result;
}
#endif
#ifdef __cplusplus
}
#endif

#ifdef __cplusplus
/* Without these, abs would cut its argument to an int. */
inline long abs(long __number) { return labs(__number); }
inline long long abs(long long __number) { return llabs(__number); }
inline float abs(float __number) { return __builtin_fabsf(__number); }
inline double abs(double __number) { return __builtin_fabs(__number); }
inline long double abs(long double __number) { return __builtin_fabsl(__number); }
inline ldiv_t div(long __dividend, long __divisor) { return ldiv(__dividend, __divisor); }
inline lldiv_t div(long long __dividend, long long __divisor) { return lldiv(__dividend, __divisor); }
#endif

#endif
