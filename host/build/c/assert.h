/* wavelibc's <assert.h>. No include guard: C lets each inclusion look at NDEBUG anew. */
#undef assert

#ifndef WAVELIBC_ASSERT_H
#define WAVELIBC_ASSERT_H
#ifdef __cplusplus
extern "C"
#endif
void __assert_fail(const char *, const char *, unsigned, const char *) __attribute__((__noreturn__));
#endif

#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) \
    ((__VA_ARGS__) ? (void)0 : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __func__))
#endif

#if !defined __cplusplus && __STDC_VERSION__ < 202311L
#define static_assert _Static_assert
#endif
