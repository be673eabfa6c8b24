/* wavelibc's <strings.h>. */
#ifndef WAVELIBC_STRINGS_H
#define WAVELIBC_STRINGS_H

#include <features.h>

#define __need_size_t
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
/* Generated from builtins/src/libc/strings.rs */
int strcasecmp(const char *, const char *);
int strncasecmp(const char *, const char *, size_t);
#if __WAVELIBC_DEFAULT
int ffsl(long);
__extension__ int ffsll(long long);
#endif
#if __WAVELIBC_DEFAULT || __WAVELIBC_POSIX < 2008
int bcmp(const void *, const void *, size_t);
void bcopy(const void *, void *, size_t);
void bzero(void *, size_t);
char *index(const char *, int);
char *rindex(const char *, int);
#endif
#if __WAVELIBC_DEFAULT || __WAVELIBC_POSIX < 2008 || __WAVELIBC_XOPEN >= 700
int ffs(int);
#endif
/* End of what is generated. */
#ifdef __cplusplus
}
#endif

#endif
