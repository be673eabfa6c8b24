/* wavelibc's <assert.h>. No include guard: C lets each inclusion look at NDEBUG anew. */
#include <features.h>

#undef assert
#undef __WAVELIBC_ASSERT

#ifndef WAVELIBC_ASSERT_H
#define WAVELIBC_ASSERT_H
#ifdef __cplusplus
extern "C"
#endif
void __assert_fail(const char *, const char *, unsigned, const char *) __attribute__((__noreturn__));
#endif

#ifdef NDEBUG
#define __WAVELIBC_ASSERT(condition, text) ((void)0)
#else
#define __WAVELIBC_ASSERT(condition, text) \
    (condition ? (void)0 : __assert_fail(text, __FILE__, __LINE__, __extension__ __func__))
#endif

/* C89 has no variadic macros. */
#if defined __cplusplus || defined __STDC_VERSION__ && __STDC_VERSION__ >= 199901L
#define assert(...) __WAVELIBC_ASSERT((__VA_ARGS__), #__VA_ARGS__)
#else
#define assert(condition) __WAVELIBC_ASSERT((condition), #condition)
#endif

#if __WAVELIBC_C >= 2011 && !defined __cplusplus && !(defined __STDC_VERSION__ && __STDC_VERSION__ >= 202311L)
#define static_assert _Static_assert
#endif
