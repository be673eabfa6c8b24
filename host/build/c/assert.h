/* No include guard: C lets each inclusion look at NDEBUG anew. */
#undef assert

#ifdef NDEBUG
#define assert(...) ((void)0)
#else
_Noreturn void __assert_fail(const char *condition, const char *file, unsigned line,
                             const char *function);
#define assert(...) \
    ((__VA_ARGS__) ? (void)0 : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __func__))
#endif

#if __STDC_VERSION__ < 202311L
#define static_assert _Static_assert
#endif
